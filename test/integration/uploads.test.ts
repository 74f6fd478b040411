import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { RunStore } from '../../server/src/evals/store/runs.ts';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { envOf } from '../support/mcp.ts';
import { goldtrace, makeFolder } from '../support/process.ts';
import { cell as plainCell, totalled } from '../support/stored-runs.ts';

const cell = (case_id, passed, fields) =>
  plainCell(case_id, passed, {
    ...{ variant: 'terse', model: 'gpt-4o-mini', output: `Answer to ${case_id}`, cost_usd: 0.5 },
    messages: [{ role: 'user', parts: [{ type: 'text', text: `${fields?.variant ?? 'terse'}: ${case_id}` }] }],
    scores: { polite: { score: Number(passed), passed, detail: 'Said the scorer' } },
    ...fields,
  });

/** A project with stored runs, and a way to upload the latest. */
function project(api) {
  const cwd = join(makeFolder(), 'help');
  mkdirSync(cwd);
  onTestFinished(() => rmSync(join(cwd, '..'), { recursive: true }));
  const store = new RunStore(join(cwd, '.evaling/runs'));
  function save(cells, fields) {
    const writer = store.create({ snapshot: '{}', ...fields });
    for (const one of cells) writer.append(one);
    writer.finish({ status: 'complete', ...totalled(cells) });
  }
  async function upload(client = api) {
    const { stdout, stderr, code } = await goldtrace(['--json', 'upload', 'latest'], { cwd, env: envOf(client) })
      .exited;
    if (code) throw new Error(stderr);
    return JSON.parse(stdout).runs;
  }
  return { save, upload };
}

test('each variant becomes a finished dev run, once, and spends nothing', async ({ api }) => {
  const { save, upload } = project(api);
  const wordy = { variant: 'wordy' };
  save([cell('a', true, { weight: 3 }), cell('b', false), cell('a', false, wordy), cell('b', false, wordy)], {
    label: 'first',
  });
  const [terse, other] = await upload();

  expect(await api.get(`/api/runs/${terse.id}`)).toMatchObject({
    ...{ status: 'complete', trigger: 'upload', dataset: 'help (uploaded)', series: null, passRate: 0.75, costUsd: 1 },
    target: { name: 'terse × gpt-4o-mini (first)' },
    failuresByCheck: { polite: 1 },
  });
  expect(await api.all(`/api/runs/${terse.id}/results?caseId=b`)).toMatchObject([
    { output: 'Answer to b', checks: [{ name: 'polite', passed: false, detail: 'Said the scorer' }] },
  ]);
  expect(await api.get(`/api/run-comparison?baseline=${terse.id}&candidate=${other.id}`)).toMatchObject({
    cases: 2,
    fell: { items: [{ caseId: 'a', inputPreview: 'wordy: a' }] },
  });

  const { revision } = await api.get('/api/datasets/help (uploaded)');
  expect(await upload()).toEqual([terse, other].map((run) => ({ ...run, stored: false })));
  expect(await api.get('/api/datasets/help (uploaded)')).toMatchObject({ revision, devCases: 2, heldOutCases: 0 });
  expect(await api.all('/api/runs')).toHaveLength(2);
  expect(await api.get('/api/spending')).toMatchObject({ totalUsd: 0 });
  await expect(upload(await api.withScope('ingest'))).rejects.toThrow(/key/);
});

test('an error fails as it does in the command, and the server neither resumes nor regrades the run', async ({
  api,
}) => {
  const { save, upload } = project(api);
  save([
    cell('a', true),
    cell('b', false, { output: null, scores: {}, error: 'Timed out' }),
    cell('c', false, { output: null, scores: {}, skipped: 'It needs a city.' }),
  ]);
  const [{ id }] = await upload();

  expect(await api.get(`/api/runs/${id}`)).toMatchObject({
    status: 'incomplete',
    passRate: 0.5,
    notCompleted: 1,
    failuresByCheck: { error: 1 },
  });
  for (const action of ['resume', 'regrade'])
    expect(await api.send('POST', `/api/runs/${id}/${action}`, {})).toMatchObject({
      status: 409,
      text: expect.stringContaining('uploaded'),
    });
});

test('a run that was resumed replaces its earlier upload, and bad draws are refused', async ({ api }) => {
  const draw = (caseId, fields) => ({ caseId, outcome: 'passed', checks: [], ...fields });
  const send = (draws, fields) =>
    api.send('POST', '/api/run-uploads', {
      ...{ suite: 's', localId: '1', variant: 'v', model: 'm', draws },
      ...{ startedAt: '2027-01-01T10:00:00Z', finishedAt: '2027-01-01T10:01:00Z', ...fields },
      cases: ['a', 'b'].map((id) => ({ id, input: id })),
    });
  const first = await send([draw('a')], { whole: false });
  const second = await send([draw('a'), draw('b', { outcome: 'failed' })], { finishedAt: '2027-01-01T11:00:00Z' });
  expect(second.body).toMatchObject({ id: first.body.id, stored: true });
  expect(await api.all('/api/runs')).toMatchObject([{ status: 'complete', passRate: 0.5 }]);

  for (const [draws, message] of [
    [[draw('c')], 'not among the cases'],
    [[draw('a'), draw('a')], 'an earlier draw'],
    [[draw('a', { repeat: 1 })], 'below 1'],
  ])
    expect(await send(draws)).toMatchObject({ status: 400, text: expect.stringContaining(message) });
});

test('a no-look run uploads no text, and erasure reaches what was uploaded of a promoted case', async ({
  installation,
}) => {
  const { api } = await installation.serve();
  const { save, upload } = project(api);
  const secret = { tags: ['SECRET'], scores: { own: { passed: false, detail: 'SECRET', error: 'SECRET' } } };
  save([cell('x', false, { ...secret, output: 'SECRET' }), cell('y', false, { error: 'SECRET' })], { no_look: true });
  const [hidden] = await upload();
  expect(await api.get(`/api/runs/${hidden.id}`)).toMatchObject({ passRate: 0, failuresByCheck: { own: 1 } });

  await api.put('/api/datasets/d', {});
  await api.post('/api/traces', trace('t'));
  await api.dataset([{ id: 'stays', input: 'Hello', expect: {} }]);
  const { id } = await api.post('/api/review/t/promote', { dataset: 'd', split: 'dev', expect: {} });
  const cells = [cell(id, false, { output: 'SECRET' }), cell('stays', true)];
  save(cells, { snapshot: 'cases: {dataset: d}' });
  const [before] = await upload();
  expect(await api.get(`/api/runs/${before.id}`)).toMatchObject({ cases: 2, passRate: 0.5 });

  await api.delete('/api/traces/t');
  expect(await api.get(`/api/runs/${before.id}`)).toMatchObject({ cases: 1, passRate: 1 });
  save(cells, { snapshot: 'cases: {dataset: d}' });
  expect(await upload()).toMatchObject([{ erasedCases: 1 }]);
  expect(JSON.stringify(await installation.dump())).not.toContain('SECRET');
});
