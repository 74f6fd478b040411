import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { byCell, calibrate, labelFromQueue, labelsFor, POLITE, scripted } from '../support/judging.ts';

const LABELS = '/api/judges/polite/labels';
const upload = (api, name, content, judge = 'polite') =>
  api.send('POST', `/api/judges/${judge}/label-imports`, { name, base64: Buffer.from(content).toString('base64') });

/** Of 60 dev cases, the judge fails the last 12, and people would fail the last 18. */
async function judgedRun(api, model, expected = { judges: ['polite'] }) {
  model.script = scripted(
    ({ input }) => Number(input) < 48,
    (input) => `Answer ${input}`,
  );
  await api.put('/api/judges/polite', POLITE);
  const cases = Array.from({ length: 60 }, (_, i) => ({ id: `c${i}`, input: `${i}`, expect: expected }));
  await api.dataset([...cases, { id: 'sealed', input: '999', expect: expected, split: 'held-out' }]);
  for (const version of ['v1', 'v2']) await api.prompt(version, version);
  return api.run('v1', { repeats: 2 });
}
const asPeopleWould = ({ input }) => (Number(input) < 42 ? 'pass' : 'fail');

test('the queue hides the verdict, covers both verdicts first, and never offers a held-out case', async ({
  api,
  model,
}) => {
  const { id: runId } = await judgedRun(api, model);
  await api.releaseCheck('v2', 'v1');
  const first = await labelFromQueue(api, { judge: 'polite' }, asPeopleWould, 20);
  expect(Object.keys(first[0].item).sort()).toEqual(['context', 'criterion', 'id', 'input', 'judge', 'output']);
  expect((await api.get(`/api/runs/${runId}`)).correction).toMatchObject({
    labelsNeeded: 0,
    judgedPassRate: 0.8,
    strata: [
      { size: 48, labelled: 10 },
      { size: 12, labelled: 10 },
    ],
  });

  const all = [...first, ...(await labelFromQueue(api, { judge: 'polite' }, asPeopleWould))];
  expect(all.map(({ item }) => Number(item.input)).sort((a, b) => a - b)).toEqual([...Array(60).keys()]);
  for (const { item, reply } of all)
    expect(reply.verdict?.passed).toBe(reply.reserved ? undefined : Number(item.input) < 48);
  expect((await api.get(`/api/runs/${runId}`)).correction.passRate).toBeCloseTo(0.7, 9);
  expect(await api.get('/api/judges/polite/agreement')).toMatchObject({
    tp: 42,
    fp: 6,
    tn: 12,
    fn: 0,
    bySelection: [{ selection: 'random-from-run' }],
  });
  // A later run with the same answers needs no new label.
  expect((await api.run('v2')).correction).toMatchObject({ labels: 60, passRate: expect.closeTo(0.7, 9) });
});

test('two people get different outputs, and second opinions show how well they agree', async ({ api, model }) => {
  const { id: runId } = await judgedRun(api, model, { rubric: 'Is right.' });
  const colleague = await api.withScope('admin');
  const offers = await Promise.all([api, colleague].map((one) => one.post('/api/label-queue/next', { runId })));
  expect(offers[0].item.id).not.toBe(offers[1].item.id);
  expect(offers[0].item).toMatchObject({ judge: 'rubric', criterion: 'Is right.' });

  await labelFromQueue(api, { runId }, asPeopleWould, 6);
  const secondOpinion = { judge: 'rubric', source: 'second-opinion' };
  expect(await labelFromQueue(api, secondOpinion, asPeopleWould)).toEqual([]);
  await labelFromQueue(colleague, secondOpinion, asPeopleWould, 4);
  await labelFromQueue(colleague, secondOpinion, (item) => (asPeopleWould(item) === 'pass' ? 'fail' : 'pass'));
  expect(await api.get('/api/judges/rubric/agreement')).toMatchObject({
    labels: 4,
    disputed: 2,
    betweenPeople: { accuracy: expect.closeTo(4 / 6, 9) },
  });
});

test('a promotion is a label where it says which criterion failed, and undoing it takes the label back', async ({
  api,
  model,
}) => {
  model.script = scripted(() => true);
  await api.put('/api/judges/polite', POLITE);
  await api.dataset([]);
  async function promote(name, expected, split = 'dev') {
    await api.post('/api/traces', trace(name, { input: name }));
    await api.post('/api/feedback', thumb(name, 'down'));
    return api.post(`/api/review/${name}/promote`, { dataset: 'd', split, expect: expected });
  }
  const { id } = await promote('rude', { judges: ['polite'] });
  await promote('caught', { judges: ['polite'], mustInclude: ['sorry'] });
  await promote('either', { judges: ['polite'], rubric: 'Is short.' });
  await promote('sealed', { judges: ['polite'] }, 'held-out');
  await promote('long', { rubric: 'Is short.' });
  expect(await api.all(LABELS)).toMatchObject([{ input: 'rude', label: 'fail', selection: 'promotion' }]);

  await calibrate(api, 'rubric');
  expect(await api.get('/api/judges/rubric/agreement')).toMatchObject({
    fp: 1,
    bySelection: [{ selection: 'promotion' }],
  });
  expect(
    await api.post('/api/review/rude/trial', { dataset: 'd', expect: { judges: ['polite'] }, judge: true }),
  ).toMatchObject({ caught: false, checks: [{ name: 'judge:polite' }] });
  await api.post('/api/review/rude/undo', { dataset: 'd', id });
  expect(await api.all(LABELS)).toEqual([]);
});

test.for(['jsonl', 'csv'])('labels exported as %s come back unchanged', async (format, { api, otherApi }) => {
  const labels = [
    { input: '007', output: '=SUM(A1)', label: 'pass', labeller: 'first', comment: 'Fine, "really"' },
    { input: '007', output: '=SUM(A1)', label: 'fail', labeller: 'second' },
    {
      input: [{ role: 'user', content: 'مرحبا' }],
      context: [{ id: 'a' }],
      output: 'one\r\ntwo ',
      label: 'fail',
      labeller: 'first',
      answerModel: 'acme',
    },
    { input: '{"a": 1}', output: '', label: 'fail', labeller: 'first' },
  ];
  const contentOf = async (client) =>
    (await client.all(LABELS)).map(({ id: _id, createdAt: _at, ...label }) => JSON.stringify(label)).sort();
  for (const client of [api, otherApi]) await client.put('/api/judges/polite', POLITE);
  await api.post(LABELS, labels);
  const before = await api.all(LABELS);

  const { text } = await api.send('GET', `/api/judges/polite/label-export?format=${format}`);
  expect(text).not.toMatch(/(^|,)"?=SUM/m);
  for (const client of [api, otherApi])
    expect((await upload(client, `labels.${format}`, text)).body).toEqual({ labels: 4, outputs: 3, notes: [] });
  expect(await api.all(LABELS)).toEqual(before);
  expect(await contentOf(otherApi)).toEqual(await contentOf(api));
});

test('a label file is read as people save it, or refused whole with its lines', async ({ api }) => {
  await api.put('/api/judges/polite', POLITE);
  const refused = await upload(api, 'l.csv', 'input,output,label\na,b,pass\nc,d,1\ne,,fail\n');
  expect([refused.status, refused.body.error.message]).toEqual([
    400,
    'Nothing was saved from l.csv.\nline 3: label: must be pass or fail\nline 4: output: is required',
  ]);
  expect((await upload(api, 'l.csv', 'input,output,label\na,b,pass\na,b,fail\n')).text).toContain(
    'line 3: contradicts line 2',
  );
  expect((await upload(api, 'l.csv', 'input,output,label\na,b,pass\n', 'rubric')).text).toContain(
    'line 2: criterion is required',
  );
  expect(await api.all(LABELS)).toEqual([]);

  const saved = await upload(
    api,
    'l.csv',
    '\uFEFFMy labels\r\n\r\nID; Question ;ANSWER;Label;Mood\r\n1;007;b; Yes ;calm\r\n;;;;\r\n',
  );
  expect(saved.body).toMatchObject({
    labels: 1,
    notes: [expect.stringContaining('line 3'), expect.stringContaining('Mood')],
  });
  expect(await api.all(LABELS)).toMatchObject([{ input: '007', output: 'b', label: 'pass' }]);
});

test('a calibration stops at its cap, and goes on from there', async ({ api, model }) => {
  model.script = scripted(byCell);
  await api.patch('/api/settings', { prices: [{ model: POLITE.model, input: 0, output: 50_000 }] });
  await api.put('/api/judges/polite', POLITE);
  await api.post(LABELS, labelsFor({ tp: 10, tn: 10 }));
  const { id } = await api.post('/api/judges/polite/calibrations', { maxCostUsd: 5 });
  const stopped = await api.finished(`/api/runs/${id}`);
  expect([stopped.status, stopped.costUsd <= 6]).toEqual(['incomplete', true]);

  await api.post(`/api/runs/${id}/resume`, { maxCostUsd: 100 });
  expect(await api.finished(`/api/runs/${id}`)).toMatchObject({ status: 'complete', completed: 20, costUsd: 20 });
  expect(await api.get('/api/spending')).toMatchObject({ totalUsd: 20, releaseUsd: 0 });
});

test('erasing a user leaves their words in no label, verdict or comparison', async ({ installation, model }) => {
  const { api } = await installation.serve();
  model.script = scripted(
    ({ A }) => JSON.stringify({ reasoning: 'It says quokka.', verdict: A ? 'A' : 'pass' }),
    () => 'A quokka!',
  );
  await api.put('/api/judges/polite', POLITE);
  await api.dataset([]);
  await api.post('/api/traces', trace('t', { userId: 'seven', input: 'my quokka', output: 'a quokka?' }));
  await api.post('/api/feedback', thumb('t', 'down'));
  await api.post('/api/review/t/promote', { dataset: 'd', split: 'dev', expect: { judges: ['polite'] } });
  await api.prompt('v1', 'Answer.');
  const [baseline, candidate] = [(await api.run('v1')).id, (await api.run('v1')).id];
  const { item } = await api.post('/api/label-queue/next', { runId: candidate });
  await api.put(`/api/labels/${item.id}`, { label: 'fail', comment: 'Not a quokka.' });
  await calibrate(api);
  await api.finished(`/api/pairwise/${(await api.post('/api/pairwise', { baseline, candidate, judge: 'polite' })).id}`);
  await api.finished(`/api/runs/${(await api.post(`/api/runs/${baseline}/regrade`, {})).id}`);
  expect(await api.all(LABELS)).toHaveLength(2);

  await api.delete('/api/users/seven');
  const dump = await installation.dump();
  expect(Object.keys(dump).filter((table) => dump[table].some((row) => row.includes('quokka')))).toEqual([]);
});

test("the queue draws from a monitor's verdicts, and erasing a trace takes its label", async ({ api, model }) => {
  model.script = scripted(({ output }) => output.startsWith('Fine'));
  await api.put('/api/judges/polite', POLITE);
  await api.put('/api/monitors/summary', { judges: ['polite'], sampleRate: 1 });
  await api.post(
    '/api/traces',
    Array.from({ length: 12 }, (_, i) => trace(`t${i}`, { output: `${i < 9 ? 'Fine' : 'Rude'} ${i}` })),
  );
  await expect
    .poll(
      async () =>
        (await Promise.all(['pass', 'fail'].map((verdict) => api.found({ judge: 'polite', verdict })))).flat().length,
    )
    .toBe(12);

  const labelled = await labelFromQueue(api, { judge: 'polite', source: 'production' }, ({ output }) =>
    /Rude|0/.test(output) ? 'fail' : 'pass',
  );
  expect(labelled).toHaveLength(12);
  expect(await api.get('/api/judges/polite/agreement')).toMatchObject({
    tp: 8,
    fp: 1,
    tn: 3,
    bySelection: [{ selection: 'random-from-production' }],
  });
  await api.delete('/api/traces/t0');
  expect(await api.get('/api/judges/polite/agreement')).toMatchObject({ labels: 11, fp: 0 });
});

test('a label that is changed after its verdict could be seen is recorded, by any route', async ({ api, model }) => {
  model.script = scripted(byCell);
  await api.put('/api/judges/polite', POLITE);
  const labels = labelsFor({ tp: 10, fp: 30, tn: 10 });
  const agreement = () => api.get('/api/judges/polite/agreement');
  await api.post(LABELS, [{ ...labels[0], label: 'fail' }]);
  await api.post(LABELS, labels);
  await calibrate(api);
  expect(await agreement()).toMatchObject({ revisedLabels: 0, beforeRevisions: null });

  const [flipped, skipped, imported, restored] = await api.all('/api/judges/polite/disagreements');
  await api.put(`/api/labels/${flipped.id}`, { label: 'skip' });
  await api.put(`/api/labels/${flipped.id}`, { label: 'pass' });
  await api.put(`/api/labels/${skipped.id}`, { label: 'skip' });
  await api.post(LABELS, [{ input: imported.input, output: imported.output, label: 'pass' }]);
  await api.put(`/api/labels/${restored.id}`, { label: 'pass' });
  await api.put(`/api/labels/${restored.id}`, { label: 'fail', comment: 'As at first' });

  expect(await agreement()).toMatchObject({
    ...{ tp: 12, fp: 27, revisedLabels: 3, beforeRevisions: { tp: 10, fp: 30, tn: 10 } },
    summary: expect.stringContaining('3 labels changed after'),
  });
  const revised = (await api.all(LABELS)).filter(({ revisedFrom }) => revisedFrom === 'fail');
  expect(revised.map(({ id }) => id).sort()).toEqual([flipped.id, imported.id].sort());
});
