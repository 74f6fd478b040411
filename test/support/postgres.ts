import { randomUUID } from 'node:crypto';
import { chownSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { findPostgres } from '../../scripts/programs.mjs';
import { freePort, launch, makeFolder } from './process.ts';

const NOBODY = 65534;

export async function query(url, text, values) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A throwaway PostgreSQL on loopback. */
export async function startCluster({ parent, initdbFlags = [] } = {}) {
  const bin = findPostgres();
  const folder = makeFolder(parent);
  const [data, passwordFile, password, port] = [
    join(folder, 'data'),
    join(folder, 'password'),
    randomUUID(),
    await freePort(),
  ];
  writeFileSync(passwordFile, password);
  // PostgreSQL refuses to run as root.
  const options = { cwd: folder, ...(process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY }) };
  if (options.uid) for (const path of [folder, passwordFile]) chownSync(path, NOBODY, NOBODY);

  const initdb = [
    '-D',
    data,
    '-U',
    'test',
    '--pwfile',
    passwordFile,
    '-A',
    'scram-sha-256',
    '-E',
    'UTF8',
    '--locale=C',
    '--no-sync',
    ...initdbFlags,
  ];
  await launch(join(bin, 'initdb'), initdb, options).printed(/Success/);
  // A zone far from UTC, so that a query that depends on it shows.
  const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'timezone=Asia/Seoul'];
  let server;
  async function start() {
    server = launch(
      join(bin, 'postgres'),
      ['-D', data, '-p', String(port), ...settings.flatMap((setting) => ['-c', setting])],
      options,
    );
    await server.printed(/ready to accept connections/);
  }
  await start();

  return {
    url: `postgres://test:${password}@127.0.0.1:${port}/postgres`,
    start,
    /** Ends the server and keeps its data. SIGINT is a fast shutdown, and SIGQUIT is like a crash. */
    halt: (signal) => server.stop(signal),
    async stop() {
      await server.stop('SIGQUIT');
      rmSync(folder, { recursive: true });
    },
  };
}

export const urlOfDatabase = (clusterUrl, name) => Object.assign(new URL(clusterUrl), { pathname: name }).href;

/** On Citus each worker needs a database of the same name. */
export async function createDatabase(clusterUrl, { workerUrls = [], template = 'template1' } = {}) {
  const name = `goldtrace_test_${randomUUID().replaceAll('-', '')}`;
  await Promise.all(
    [clusterUrl, ...workerUrls].map((url) => query(url, `create database ${name} template ${template}`)),
  );
  return {
    name,
    url: urlOfDatabase(clusterUrl, name),
    async drop() {
      for (const url of [clusterUrl, ...workerUrls]) await query(url, `drop database ${name} with (force)`);
    },
  };
}
