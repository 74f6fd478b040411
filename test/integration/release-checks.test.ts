import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { JUDGE_MODEL, verdict } from '../support/model.ts';

const cases = (split, count) =>
  Array.from({ length: count }, (_, i) => ({
    id: `${split}-${i}`,
    input: `<${split} ${i}>`,
    split,
    expect: { mustInclude: ['ok'] },
  }));

/** A version fails the cases whose input its prompt holds. */
async function setUp({ api, model }, { dev = 3, heldOut = 12, versions }) {
  model.script = ({
    body: {
      messages: [prompt, input],
    },
  }) => (prompt.content.includes(input.content) || prompt.content === 'all' ? 'no' : 'ok');
  await api.dataset([...cases('dev', dev), ...cases('held-out', heldOut)]);
  for (const [version, content] of Object.entries({ base: 'none', ...versions })) await api.prompt(version, content);
}

test('an unchanged candidate passes, with totals and what the set could detect', async ({ api, model }) => {
  await setUp({ api, model }, { heldOut: 10, versions: { same: 'none' } });
  const check = await api.releaseCheck('same', 'base');
  expect(check).toMatchObject({ status: 'complete', verdict: 'pass', completed: 78, plannedDraws: 78 });
  expect(check.findings.heldOut).toMatchObject({
    cases: 10,
    totals: { baselinePassRate: 1, candidatePassRate: 1, change: 0, looks: 1, detectableDrop: 0.152 },
  });
  expect(await api.all('/api/release-checks')).toMatchObject([
    { id: check.id, verdict: 'pass', candidate: { version: 'same' } },
  ]);
});

test('a broken dev case blocks, and is named with its draws', async ({ api, model }) => {
  await setUp({ api, model }, { versions: { worse: '<dev 1>' } });
  const { id, verdict, findings } = await api.releaseCheck('worse', 'base');
  expect([verdict, findings.blockedBy, findings.dev.brokenCaseIds]).toEqual(['block', ['case'], ['dev-1']]);
  expect(findings.dev.totals.candidatePassRate).toBeCloseTo(2 / 3);
  expect(await api.all(`/api/release-checks/${id}/results?caseId=dev-1`)).toHaveLength(2 * (3 + 10));
});

test('under 10 held-out cases there is a verdict, and no totals', async ({ api, model }) => {
  await setUp({ api, model }, { heldOut: 9, versions: { worse: '<held-out 4>' } });
  const { verdict, findings, ...totals } = await api.releaseCheck('worse', 'base');
  expect([verdict, findings.heldOut]).toEqual([
    'block',
    { cases: 9, totals: null, byTag: [], failuresByCheck: [], notCompared: 0 },
  ]);
  expect(totals).toMatchObject({ completed: totals.plannedDraws, inputTokens: null, costUsd: null });
});

test('a check that could not have failed is incomplete', async ({ api, otherApi, model }) => {
  await setUp({ api, model }, { heldOut: 0, versions: { same: 'none' } });
  expect(await api.releaseCheck('same', 'base')).toMatchObject({
    status: 'incomplete',
    verdict: 'incomplete',
    completed: 0,
  });
  await setUp({ api: otherApi, model }, { versions: { hopeless: 'all' } });
  expect((await otherApi.releaseCheck('base', 'hopeless')).findings.summary).toMatch(
    /^Incomplete. The baseline passes no case/,
  );
});

test('asking again returns the stored verdict, until the dataset changes', async ({ api, model }) => {
  await setUp({ api, model }, { versions: { worse: 'all' } });
  const first = await api.releaseCheck('worse', 'base');
  model.reset();
  expect(await api.releaseCheck('worse', 'base')).toEqual({ ...first, verdict: 'block' });
  expect(model.calls).toEqual([]);
  await api.dataset(cases('dev', 4));
  expect((await api.releaseCheck('worse', 'base')).verdict).toBe('pass');
});

test('an outage keeps a check from passing, and asking again takes only the missing draws', async ({ api, model }) => {
  await setUp({ api, model }, { versions: { same: 'none' } });
  model.script = ({ text }) =>
    text.includes('<held-out 3>') ? { status: 500, headers: { 'retry-after-ms': '1' }, error: {} } : 'ok';
  const first = await api.releaseCheck('same', 'base');
  expect(first).toMatchObject({ status: 'incomplete', verdict: 'incomplete', notCompleted: 6 });
  model.reset();
  expect(await api.releaseCheck('same', 'base')).toMatchObject({ id: first.id, verdict: 'pass', notCompleted: 0 });
  expect(model.calls).toHaveLength(6);
});

test('after an outage of the judge, the stored answers are graded, and no new ones are drawn', async ({
  api,
  model,
}) => {
  await api.dataset(cases('held-out', 10).map((item) => ({ ...item, expect: { rubric: 'Is right.' } })));
  for (const version of ['base', 'worse']) await api.prompt(version, version);
  model.script = (call) => (call.model === JUDGE_MODEL ? 'No idea.' : `answer of ${call.body.messages[0].content}`);
  expect((await api.releaseCheck('worse', 'base')).verdict).toBe('incomplete');
  model.script = () => ({ status: 402, error: {} });
  expect((await api.releaseCheck('worse', 'base')).verdict).toBe('incomplete');

  model.script = (call) =>
    call.model === JUDGE_MODEL ? verdict(!call.text.includes('answer of worse')) : 'a better answer';
  expect(await api.releaseCheck('worse', 'base')).toMatchObject({
    verdict: 'block',
    findings: { heldOut: { totals: { candidatePassRate: 0 } } },
  });
});

test('no route and no log shows a held-out case, even when the provider quotes it', async ({ api, model, server }) => {
  await api.dataset([...cases('dev', 2), ...cases('held-out', 11)]);
  await api.dataset([
    {
      id: 'SEALED-id',
      input: 'SEALED input',
      tags: ['SEALED-tag'],
      split: 'held-out',
      expect: { mustInclude: ['ok'], mustExclude: ['SEALED phrase'] },
    },
  ]);
  for (const version of ['base', 'worse', 'refused']) await api.prompt(version, version);
  model.script = ({ text }) => {
    if (text.includes('SEALED') && text.includes('refused'))
      return { status: 404, error: { message: `Cannot do ${text}` } };
    return text.includes('SEALED') && text.includes('worse') ? 'SEALED answer' : 'ok';
  };
  const checks = [await api.releaseCheck('worse', 'base'), await api.releaseCheck('refused', 'base')];
  expect(checks.map(({ verdict }) => verdict)).toEqual(['block', 'incomplete']);

  const run = await api.run('base');
  const paths = [
    ...['', '/d', '/d/cases', '/d/cases?split=held-out'].map((path) => `/api/datasets${path}`),
    ...['runs', 'release-checks', 'traces', 'audit-log'].map((list) => `/api/${list}`),
    ...[run, ...checks].flatMap(({ id }) =>
      ['runs', 'release-checks'].flatMap((kind) =>
        ['', '/results', '/cases'].map((part) => `/api/${kind}/${id}${part}`),
      ),
    ),
  ];
  for (const path of paths) expect((await api.send('GET', path)).text, path).not.toMatch(/SEALED|held-out \d/);
  expect(await api.all(`/api/release-checks/${checks[0].id}/results?caseId=SEALED-id`)).toEqual([]);
  expect((await api.send('GET', '/api/datasets/d/cases/SEALED-id')).status).toBe(404);
  expect(JSON.stringify(server.output)).not.toContain('SEALED');
});

test('promotion into the held-out split leaves no mark on the trace', async ({ api }) => {
  await api.dataset([]);
  await api.post('/api/traces', trace('t'));
  await api.post('/api/feedback', thumb('t', 'down'));
  const before = await api.get('/api/traces/t');
  const promoted = await api.post('/api/review/t/promote', {
    dataset: 'd',
    split: 'held-out',
    expect: { maxWords: 3 },
  });
  expect(promoted).toEqual({ id: expect.any(String), split: 'held-out' });
  expect(await api.get('/api/traces/t')).toEqual(before);
  expect(await api.all('/api/datasets/d/cases')).toEqual([]);
});

test('only a change to what is drawn or graded earns a new verdict', async ({ api, model }) => {
  await setUp({ api, model }, { dev: 1, heldOut: 1, versions: { worse: '<dev 0>' } });
  const { id, findings } = await api.releaseCheck('worse', 'base');
  expect(findings.dev.movedCount).toBe(1);
  const idAfter = async (change) => (await change, (await api.releaseCheck('worse', 'base')).id);
  const edit = (fields) => api.dataset([{ ...cases('dev', 1)[0], ...fields }]);

  expect(await idAfter(edit({ tags: ['billing'], weight: 2 }))).toBe(id);
  expect(await idAfter(edit({ expect: { mustInclude: ['no'] } }))).not.toBe(id);
  expect(await idAfter(edit({ expect: { mustInclude: ['ok'] } }))).toBe(id);

  // Were a sealed case known by its content, a stored verdict would confirm this guess at it.
  await api.delete('/api/datasets/d/cases/held-out-0');
  expect(await idAfter(api.dataset(cases('held-out', 1)))).not.toBe(id);
});
