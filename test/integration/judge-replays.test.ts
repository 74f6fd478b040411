import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { labelFromQueue, POLITE, scripted } from '../support/judging.ts';
import { lacksReferenceData, readReference } from '../support/reference.ts';

const replay = test.skipIf(lacksReferenceData);

replay(
  "GPT-4's recorded verdicts on LLMBar give the paper's accuracy and positional agreement",
  async ({ api, model }) => {
    const pairs = new Map(
      readReference('llmbar/pairs.jsonl')
        .filter(({ subset }) => subset === 'natural')
        .map((pair) => [pair.id, pair]),
    );
    const recorded = readReference('llmbar/verdicts.jsonl').filter(
      ({ judge, prompt }) => judge === 'GPT-4' && prompt === 'Vanilla_NoRules',
    );
    model.script = scripted(
      ({ input, A }) => {
        const { forward, swapped } = recorded.find(({ id }) => id === input);
        const first = A.output === pairs.get(input).output_1 ? 1 : 2;
        return JSON.stringify({ reasoning: '', verdict: (first === 1 ? forward : swapped) === first ? 'A' : 'B' });
      },
      (id, { body }) => pairs.get(id)[body.messages[0].content],
    );
    await api.dataset([...pairs.keys()].map((id) => ({ id, input: id, expect: {} })));
    await api.put('/api/judges/follows', POLITE);
    const runs = [];
    for (const version of ['output_1', 'output_2']) {
      await api.prompt(version, version);
      runs.push((await api.run(version, { repeats: 1 })).id);
    }

    const { id } = await api.post('/api/pairwise', { baseline: runs[0], candidate: runs[1], judge: 'follows' });
    const report = await api.finished(`/api/pairwise/${id}`);
    const correct = (await api.all(`/api/pairwise/${id}/results`)).flatMap(
      ({ caseId, baselineFirst, candidateFirst }) =>
        [baselineFirst, candidateFirst].filter(
          ({ preferred }) => preferred === (pairs.get(caseId).human === 1 ? 'baseline' : 'candidate'),
        ),
    );
    expect(correct.length / 200).toBe(0.935);
    expect(report).toMatchObject({
      status: 'complete',
      pairs: 100,
      positionalAgreement: 0.97,
      ties: 3,
      decidedByPosition: 3,
    });
  },
);

replay("labels from the queue correct NQ301's davinci judge", async ({ api, model }) => {
  const answers = new Map(
    readReference('nq301/answers.jsonl')
      .filter(({ systems }) => systems.includes('text-davinci-003_zeroshot'))
      .map((answer) => [answer.id, answer]),
  );
  model.script = scripted(
    ({ input }) => answers.get(input).davinci === 'pass',
    (id) => answers.get(id).answer,
  );
  await api.put('/api/judges/correct', POLITE);
  await api.dataset([...answers.keys()].map((id) => ({ id, input: id, expect: { judges: ['correct'] } })));
  await api.prompt('v1', 'Answer.');
  const { id: runId, passRate, correction } = await api.run('v1', { repeats: 1 });
  expect([passRate, correction]).toMatchObject([expect.closeTo(0.771, 3), { passRate: null, labelsNeeded: 20 }]);

  const label = async (count) => {
    await labelFromQueue(api, { runId }, ({ input }) => answers.get(input).human, count);
    return (await api.get(`/api/runs/${runId}`)).correction;
  };
  expect(await label(100)).toMatchObject({ labels: 100, labelsNeeded: 0, passRate: expect.any(Number) });
  expect(await label(Infinity)).toMatchObject({ labels: 301, passRate: expect.closeTo(0.711, 3) });
});
