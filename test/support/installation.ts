import { randomUUID } from 'node:crypto';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { inject } from 'vitest';
import { stringifyJson } from '../../server/src/lib/json.ts';
import { unpackPayload } from '../../server/src/traces/payloads.ts';
import { createClient } from './client.ts';
import { JUDGE_MODEL } from './model.ts';
import { createDatabase, query } from './postgres.ts';
import { goldtrace, makeFolder } from './process.ts';

/** One database of the lane's kind, and the built servers and workers that a test starts on it. */
export async function createInstallation(
  model,
  { fresh = false, clusterUrl = inject('clusterUrl'), parent, empty = false } = {},
) {
  const dataDir = makeFolder(parent);
  // On Citus a database begins with its tables distributed, unless a test needs one with none.
  const citus = !empty && clusterUrl === inject('clusterUrl') ? inject('citus') : undefined;
  const database = clusterUrl && (await createDatabase(clusterUrl, citus));
  if (!database && !fresh) cpSync(inject('embeddedTemplate'), dataDir, { recursive: true });
  const settings = {
    DATABASE_URL: database?.url,
    GOLDTRACE_ADMIN_KEY: randomUUID(),
    GOLDTRACE_JUDGE_MODEL: JUDGE_MODEL,
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: 'scripted-key',
    TZ: 'America/Denver',
  };
  const processes = [];

  function start(args, env) {
    processes.push(goldtrace(args, { env: { ...settings, ...env } }));
    return processes.at(-1);
  }

  return {
    dataDir,
    databaseUrl: database?.url,
    start,
    async serve({ args = [], env } = {}) {
      const server = start(['serve', '--port', '0', '--data-dir', dataDir, ...args], env);
      const [, signInLink, url] = await server.printed(/Sign in +((\S+)\/#\S+)\n/);
      return {
        ...server,
        url,
        signInLink,
        api: createClient(url, env?.GOLDTRACE_ADMIN_KEY ?? settings.GOLDTRACE_ADMIN_KEY),
      };
    },
    /** Stops the processes, and gives each table's rows as text. */
    async dump() {
      await Promise.all(processes.map((process) => process.stop()));
      const embedded = !database && (await PGlite.create(join(dataDir, 'postgres')));
      const rows = async (text) => (embedded ? (await embedded.query(text)).rows : query(database.url, text));
      const tables = {};
      for (const { name } of await rows('select relid::regclass::text as name from pg_stat_user_tables'))
        tables[name] = (await rows(`select one::text as text from ${name} as one`)).map(({ text }) => text);
      // Packed, a payload would hide what a test looks for.
      if (tables.spans) {
        const spans = await rows('select one::text as text, payload from spans as one');
        tables.spans = spans.map(({ text, payload }) => text + stringifyJson(unpackPayload(payload)));
      }
      if (embedded) await embedded.close();
      return tables;
    },
    async remove() {
      await Promise.all(processes.map((process) => process.stop('SIGKILL')));
      await database?.drop();
      rmSync(dataDir, { recursive: true });
    },
  };
}
