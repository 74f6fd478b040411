import { pino } from 'pino';
import { expect, inject } from 'vitest';
import { getProject } from '../../server/src/access/projects.ts';
import { checkRises } from '../../server/src/alerts/rules/rises.ts';
import { checkVersions } from '../../server/src/alerts/rules/worse-version.ts';
import { openStorage } from '../../server/src/db/connection.ts';
import { rollUpNext } from '../../server/src/rollups/upkeep.ts';
import { listFeatures } from '../../server/src/versions/features.ts';
import { COUNT_STALE, MARK_ALL } from '../support/rollups.ts';
import { test } from '../support/fixtures.ts';
import { query } from '../support/postgres.ts';
import { p95Ms, report, TRACES } from './load.ts';

// Four versions in turn over 20 days, up to now. Half of the traces have a user, and 2% a thumbs-down.
const SEED = `
  insert into traces (project_id, trace_id, span_count, llm_calls, unpriced_calls, failed_spans, listed, timestamp, latency_ms,
    cost_usd, cancelled, name, feature, prompt_version, model, user_id, tags, error, input_preview, output_preview)
  select 1, md5(i::text), 1, 1, 0, 0, true, now() - interval '20 days' * (1 - i::float8 / ${TRACES}), 200 + i % 1999,
    (1 + i % 7) / 1e4, false, 'chat', 'summary', 'v' || (4 * i / ${TRACES}), 'gpt-4o-mini',
    case when i % 2 = 0 then 'user-' || i % 100000 end, '{}', case when i % 101 = 0 then 'Timed out.' end,
    repeat('q', 100), repeat('a', 100)
  from generate_series(0, ${TRACES - 1}) as i;
  insert into trace_signals select 1, md5(i::text), 0, 1 from generate_series(0, ${TRACES - 1}, 49) as i;
  insert into trace_checks (project_id, trace_id, feature, timestamp, failed)
  select 1, trace_id, feature, timestamp, '{}' from traces where timestamp > now() - interval '7 days';
  ${MARK_ALL}`;

test.runIf(inject('clusterUrl'))('alerts', async ({ installation }) => {
  console.log(`\nVersions and alerts, PostgreSQL, ${TRACES.toLocaleString('en')} traces of one feature`);
  const sql = (text) => query(installation.databaseUrl, text);
  const { api } = await installation.serve({ args: ['--no-worker'] });
  const { db, close } = await openStorage({ url: installation.databaseUrl }, pino());
  await sql(SEED);
  await sql('vacuum analyze');
  while ((await sql(COUNT_STALE))[0].stale) await rollUpNext(db);
  const time = async (what, times, work) => report(what, await p95Ms(times, work), 'ms');
  const weekAgo = new Date(Date.now() - 7 * 86_400_000).toISOString();

  await time('Check now, which counts a version anew', 1, () => api.post('/api/alerts/check'));
  const project = await getProject(db, 1);
  await time("A minute's check of a busy feature", 10, async () => {
    await listFeatures(db, project, { limit: 10 });
    await checkVersions(db, project, 'summary', false);
    await checkRises(db, project, 'summary');
  });
  await time('Features', 10, () => api.get('/api/features'));
  await time('Random traces of a week', 3, () => api.get(`/api/random-traces?feature=summary&from=${weekAgo}`));
  await time('Versions of a week', 3, () => api.get(`/api/version-comparison?feature=summary&from=${weekAgo}`));
  await time('Versions of all time', 2, () => api.get('/api/version-comparison?feature=summary'));
  expect(await api.all('/api/alerts')).toMatchObject([{ kind: 'read-outputs' }]);
  await close();
});
