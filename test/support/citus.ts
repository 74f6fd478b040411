import { createDatabase, query, urlOfDatabase } from './postgres.ts';
import { goldtrace } from './process.ts';

export const NEEDS_CITUS = 'TEST_DATABASE_URL does not name a Citus coordinator with workers';

export const workerFlags = (workerUrls) => workerUrls.flatMap((url) => ['--worker', new URL(url).host]);

/** None unless the URL names a database on a coordinator that has workers. They must take the same credentials. */
export async function findWorkers(url) {
  if (!(await query(url, "select from pg_extension where extname = 'citus'")).length) return [];
  const nodes = await query(url, 'select node_name, node_port from citus_get_active_worker_nodes() order by 1, 2');
  return nodes.map((node) => Object.assign(new URL(url), { host: `${node.node_name}:${node.node_port}` }).href);
}

/** An empty database on every node. The workers have the extension, and the coordinator does not know them yet. */
export async function createUndistributed(clusterUrl, workerUrls) {
  const database = await createDatabase(clusterUrl, { workerUrls });
  await Promise.all(workerUrls.map((url) => query(urlOfDatabase(url, database.name), 'create extension citus')));
  return database;
}

/** A distributed database with no project, of which each test takes a copy. */
export async function createTemplate(clusterUrl, workerUrls) {
  const database = await createUndistributed(clusterUrl, workerUrls);
  const args = ['distribute', '--shards', '4', ...workerFlags(workerUrls)];
  const { code, stderr } = await goldtrace(args, { env: { DATABASE_URL: database.url } }).exited;
  if (code !== 0) throw new Error(stderr);
  // Nothing may be connected to a template, and Citus keeps a process of its own in each database.
  for (const url of [clusterUrl, ...workerUrls]) {
    await query(url, `alter database ${database.name} allow_connections false`);
    await query(url, 'select pg_terminate_backend(pid) from pg_stat_activity where datname = $1', [database.name]);
  }
  return database;
}
