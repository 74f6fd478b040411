import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import { migrations } from '../../../migrations/index.ts';
import { inLongTransaction, migrate } from '../../../server/src/db/migrate.ts';
import { test } from '../../support/fixtures.ts';
import { createInstallation } from '../../support/installation.ts';
import { query } from '../../support/postgres.ts';
import { CLI, launch } from '../../support/process.ts';
import { plainPaths, readAnswers, tablesOf } from '../answers.ts';
import { attempt, serveStill, succeed } from '../commands.ts';
import { ENV, tellStory } from '../story.ts';

test('an installation moves from PostgreSQL to the embedded database and back, with every row', async ({
  installation: first,
  freshInstallation: last,
  model,
}) => {
  const embedded = await createInstallation(model, { fresh: true, clusterUrl: null });
  onTestFinished(embedded.remove);
  const server = await first.serve({ env: ENV });
  const paths = await tellStory(server.api, model);
  await server.stop();
  const { api } = await serveStill(first);
  const answers = await readAnswers(api, [...(await plainPaths(api)), ...paths]);

  const [before, after] = ['before.gz', 'after.gz'].map((name) => join(first.dataDir, name));
  await succeed(first, ['backup', before]);
  await succeed(embedded, ['restore', before]);
  const pipe = 'set -o pipefail; "$0" "$1" backup - --data-dir "$2" | DATABASE_URL=$3 "$0" "$1" restore -';
  const args = ['-c', pipe, process.execPath, CLI, embedded.dataDir, last.databaseUrl];
  expect(await launch('bash', args, { env: ENV }).exited).toMatchObject({ code: 0 });
  await succeed(last, ['backup', after]);
  expect(tablesOf(after)).toEqual(tablesOf(before));

  // Read by other means than a backup's, so that a table which both backups left out would show.
  const ours = (tables) =>
    Object.entries(tables)
      .flatMap(([name, rows]) => (/^(pgboss\.|kysely_)/.test(name) ? [] : rows.map((row) => name + row)))
      .sort();
  expect(ours(await last.dump())).toEqual(ours(await first.dump()));
  for (const moved of [embedded, last])
    expect(await readAnswers((await serveStill(moved)).api, Object.keys(answers))).toEqual(answers);
});

test('a backup leaves an older schema as it is, and a restore migrates it', async ({ model }) => {
  const [old, target] = await Promise.all([1, 2].map(() => createInstallation(model, { empty: true })));
  for (const { remove } of [old, target]) onTestFinished(remove);
  const names = Object.keys(migrations);
  const pool = new pg.Pool({ connectionString: old.databaseUrl });
  await inLongTransaction(pool, (client) => migrate(client, names[0]));
  await pool.query(`insert into projects (name, secret, settings) values ('Old', '\\x00ff', '{ "b": 1,  "a": 1.0 }')`);
  await pool.end();
  const applied = async ({ databaseUrl }) =>
    (await query(databaseUrl, 'select name from kysely_migration order by 1')).map(({ name }) => name);

  const file = join(old.dataDir, 'old.gz');
  await succeed(old, ['backup', file]);
  await query(target.databaseUrl, 'create table theirs (id integer)');
  expect((await attempt(target, ['restore', file])).stderr).toContain('not empty');
  await query(target.databaseUrl, 'drop table theirs');
  await succeed(target, ['restore', file]);
  expect([await applied(old), await applied(target)]).toEqual([names.slice(0, 1), names]);
  expect(await query(target.databaseUrl, 'select name, secret, settings::text from projects')).toEqual([
    { name: 'Old', secret: Buffer.from([0, 255]), settings: '{ "b": 1,  "a": 1.0 }' },
  ]);
});
