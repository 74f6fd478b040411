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
import { onServer } from './growth.ts';
import { TRACES } from './load.ts';

// Four versions in turn over 20 days, up to now. Half of the traces have a user, and 2% a thumbs-down.
const seed = (projectId, size) => `
  insert into traces (project_id, trace_id, span_count, llm_calls, unpriced_calls, failed_spans, listed, timestamp, latency_ms,
    cost_usd, cancelled, name, feature, prompt_version, model, user_id, tags, error, input_preview, output_preview)
  select ${projectId}, md5(i::text), 1, 1, 0, 0, true, now() - interval '20 days' * (1 - i::float8 / ${size}), 200 + i % 1999,
    (1 + i % 7) / 1e4, false, 'chat', 'summary', 'v' || (4 * i / ${size}), 'gpt-4o-mini',
    case when i % 2 = 0 then 'user-' || i % 100000 end, '{}', case when i % 101 = 0 then 'Timed out.' end,
    repeat('q', 100), repeat('a', 100)
  from generate_series(0, ${size - 1}) as i;
  insert into trace_signals select ${projectId}, md5(i::text), 0, 1 from generate_series(0, ${size - 1}, 49) as i;
  insert into trace_checks (project_id, trace_id, feature, timestamp, failed)
  select ${projectId}, trace_id, feature, timestamp, '{}' from traces
  where project_id = ${projectId} and timestamp > now() - interval '7 days';
  ${MARK_ALL}`;

test.runIf(inject('clusterUrl'))('alerts', async ({ installation }) => {
  async function alerts({ size, step, api, reads, database, projectId, settle }) {
    const { db, close } = await openStorage({ url: installation.databaseUrl }, pino());
    await database.query(seed(projectId, size));
    await settle();
    while ((await database.query(COUNT_STALE)).rows[0].stale) await rollUpNext(db);
    const weekAgo = new Date(Date.now() - 7 * 86_400_000).toISOString();

    await step('Check now, which counts a version anew', () => api.post('/api/alerts/check'));
    const project = await getProject(db, projectId);
    async function checkAsTheWorkerDoes() {
      await listFeatures(db, project, { limit: 10 });
      await checkVersions(db, project, 'summary', false);
      await checkRises(db, project, 'summary');
    }
    await step("A minute's check of a busy feature", checkAsTheWorkerDoes, { times: 5 });
    await reads({
      Features: '/api/features',
      'The list of alerts': '/api/alerts',
      'Random traces of a week': `/api/random-traces?feature=summary&from=${weekAgo}`,
      'Versions of a week': `/api/version-comparison?feature=summary&from=${weekAgo}`,
      'Versions of all time': '/api/version-comparison?feature=summary',
    });
    expect(await api.all('/api/alerts')).toContainEqual(expect.objectContaining({ kind: 'read-outputs' }));
    await close();
  }
  await onServer('Versions and alerts', installation, TRACES, alerts, { args: ['--no-worker'] });
});
