import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { JUDGE_MODEL, verdict } from '../support/model.ts';
import { goldtrace } from '../support/process.ts';

test('the demo tells its story with no key, and its project can be opened afterwards', async ({
  freshInstallation,
  model,
}) => {
  const { code, stdout, stderr } = await freshInstallation.start(['demo', '--data-dir', freshInstallation.dataDir])
    .exited;
  expect([code, stderr, model.calls]).toEqual([0, '', []]);
  expect(stdout).toMatch(
    /scripted[^]*v2-shorter against ticket-summary v1.*\n +Blocked[^]*v3-fixed against ticket-summary v1.*\n +Passed/,
  );

  const { api } = await freshInstallation.serve();
  const [, v1, v2] = await api.all('/api/metrics?feature=ticket-summary');
  expect(v2.thumbsDown / v2.traces).toBeGreaterThan((5 * v1.thumbsDown) / v1.traces);
  expect(await api.all('/api/alerts?kind=version-worse')).toMatchObject([{ details: { version: 'v2-shorter' } }]);
  const { series, changes } = await api.get('/api/overview?feature=ticket-summary');
  expect(changes.map(({ promptVersion }) => promptVersion)).toEqual(['v1', 'v2-shorter']);
  for (const { total } of series) expect(Object.values(total)).not.toContain(null);
  expect(await api.all('/api/metrics?groupBy=model')).toMatchObject([{ key: 'scripted-summariser' }]);
  expect((await api.all('/api/datasets/support-tickets/cases')).some(({ sourceTraceId }) => sourceTraceId)).toBe(true);
  expect((await api.all('/api/release-checks')).map((check) => check.verdict)).toEqual(['pass', 'block']);

  expect(stdout).toMatch(/scripted labels[^]*Version 1: kappa[^]*It passed "[^]*Version 2: kappa/);
  const { byVersion, scripted, summary, betweenPeople } = await api.get('/api/judges/faithful/agreement');
  const [lenient, better] = byVersion;
  expect(lenient.falsePassRateInterval[0]).toBeGreaterThan(better.falsePassRateInterval[1]);
  expect(better.kappa).toBeGreaterThan(lenient.kappa);
  expect([scripted, betweenPeople.kappa < 1]).toEqual([true, true]);
  expect(summary).toMatch(/agrees with its labellers.*labels are scripted/);
  expect((await api.all('/api/judges/faithful/disagreements?version=1'))[0]).toMatchObject({
    human: 'fail',
    comments: [{ comment: expect.stringContaining('Scripted') }],
  });
  for (const { name } of await api.all('/api/judges'))
    for (const { labeller } of await api.all(`/api/judges/${name}/labels`)) expect(labeller).toMatch(/^Scripted/);
  expect((await api.post('/api/label-queue/next', { judge: 'faithful' })).item).not.toBeNull();

  expect(stdout).toMatch(/A monitor needs no feedback to notice: [1-9]/);

  const [{ traceId }] = await api.all('/api/traces?sessionId=chat-2');
  const { spans } = await api.get(`/api/traces/${traceId}`);
  expect(spans.map(({ kind }) => kind)).toEqual(['agent', 'retrieval', 'llm', 'tool', 'llm']);
});

test("--model runs it on the user's provider, and reports what really happened", async ({
  freshInstallation,
  model,
}) => {
  model.script = (call) =>
    call.model === JUDGE_MODEL ? verdict(true) : '{"summary":"A ticket.","category":"billing"}';
  const { code, stdout } = await freshInstallation.start(['demo', '--model', 'their-model']).exited;
  expect(code).toBe(0);
  expect(stdout).toMatch(/v2-shorter against ticket-summary v1.*\n +Passed/);
  expect(new Set(model.calls.map((call) => call.model))).toEqual(new Set(['their-model', JUDGE_MODEL]));
});

test('the demo refuses a folder that is in use, and --model without a provider', async ({ installation }) => {
  expect(await goldtrace(['demo', '--data-dir', installation.dataDir]).exited).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not empty'),
  });
  expect(await goldtrace(['demo', '--model', 'm']).exited).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('OPENAI_API_KEY'),
  });
});
