import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { fallPValue } from '../../server/src/stats/exact-test.ts';
import { ECHO } from '../support/eval-project.ts';
import { test } from '../support/fixtures.ts';
import { atSizes, onServer, runNode, until } from './growth.ts';
import { CASES } from './load.ts';
import { random, text } from './otlp-load.ts';

const FLOOR = 'A bare fetch loop';

const casesOf = (size, fields) =>
  Array.from({ length: size }, (_, i) => ({
    id: `c${i}`,
    input: `${text(600)}${100 + i}`,
    tags: [`topic-${i % 40}`],
    expect: { mustInclude: ['ok'], maxWords: 5 },
    ...fields?.(i),
  }));

async function addPrompts(api, model) {
  await api.prompt('v1', 'First. {{ input }}');
  await api.prompt('v2', 'Second. {{ input }}');
  // Each version always fails its own one case in fifty.
  model.script = ({ text }) => ((model.calls.length = 0), /^First.*[05]1$|^Second.*[05]2$/s.test(text) ? 'no' : 'ok');
}

test('runs', ({ installation, model }) =>
  onServer('Runs', installation, CASES, async ({ size, step, api, cli, reads, connect, folder, settle }) => {
    const cases = casesOf(size);
    await api.dataset(cases);
    await addPrompts(api, model);
    const rows = cases.map(({ input }) => JSON.stringify({ question: input, expected: 'ok' }));
    writeFileSync(join(folder, 'cases.jsonl'), rows.join('\n'));
    const env = { OPENAI_BASE_URL: model.url };
    await step(FLOOR, () => runNode([join(import.meta.dirname, 'bare-loop.mjs')], { cwd: folder, env }));

    const request = { dataset: 'd', prompt: 'p', version: 'v1', repeats: 1 };
    async function run() {
      const { id } = await api.post('/api/runs', request);
      await until(async () => (await api.get('/api/runs')).items[0], { status: 'complete' });
      return id;
    }
    const baseline = await step('The worker', run, { floor: FLOOR });
    const evaluate = ['evaluate', '--dataset', 'd', '--prompt', 'p', '--version', 'v2', '--repeats', '1'];
    await step('evaluate', () => cli(evaluate), { floor: FLOOR });
    const candidate = (await api.get('/api/runs')).items[0].id;
    const comparison = `/api/run-comparison?baseline=${baseline}&candidate=${candidate}`;
    expect(await step('Compare two, right after', () => api.get(comparison))).toMatchObject({
      cases: size,
      fell: { count: size / 50 },
    });
    await settle();

    await step('An estimate', () => api.post('/api/run-estimates', request), { times: 3 });
    await reads({
      'The list of runs': '/api/runs',
      "A run's report": `/api/runs/${baseline}`,
      'A page of its cases': `/api/runs/${baseline}/cases`,
      'A page of its draws': `/api/runs/${baseline}/results`,
      "One case's draws": `/api/runs/${baseline}/results?caseId=c7`,
      'Compare two': comparison,
      "The dataset's health": '/api/datasets/d/health',
      'A case in the playground': `/api/playground/source?dataset=d&case=c7&run=${baseline}`,
    });
    const prompt = { model: 'gpt-4o-mini', messages: [{ role: 'system', content: 'Answer.' }] };
    const trial = { prompt, input: 'Hello', gradedBy: { dataset: 'd', case: 'c7' } };
    await step('A trial in the playground', () => api.post('/api/playground/trials', trial), { times: 3 });

    const tool = await connect();
    await tool('start_server_run', { ...request, sample: 10 }, 1);
    await tool('list_server_runs');
    await tool('get_server_run', { runId: baseline });
    await tool('get_server_results', { runId: baseline });
    await tool('compare_server_runs', { baseline, candidate });

    writeFileSync(join(folder, 'eval.yaml'), JSON.stringify({ ...ECHO, cases: { file: 'cases.jsonl' } }));
    await cli(['run', '--no-cache']);
    await step('upload of a run on files', () => cli(['upload', 'latest', '--suite', 'files']));
  }));

test('release checks', ({ installation, model }) =>
  onServer('Release checks', installation, CASES / 5, async ({ size, step, api, cli, reads, settle }) => {
    await api.dataset(casesOf(size, (i) => ({ split: i % 3 ? 'dev' : 'held-out', weight: 0.5 + 4 * random() })));
    await addPrompts(api, model);
    const target = ['--dataset', 'd', '--prompt', 'p'];
    await step('record-baseline', () => cli(['record-baseline', ...target, '--version', 'v1']));
    const check = ['release-check', ...target, '--candidate', 'v2', '--baseline', 'v1', '--junit', 'check.xml'];
    await step('release-check, which blocks', () => cli(check, [1]));
    await step('The same again', () => cli(check, [1]));
    await settle();
    const [{ id }] = await api.all('/api/release-checks');
    await reads({
      'The list of checks': '/api/release-checks',
      "A check's report": `/api/release-checks/${id}`,
      'A page of its draws': `/api/release-checks/${id}/results`,
      'Wear of the held-out cases': '/api/datasets/d/wear',
    });
  }));

test("the gate's exact test", () =>
  atSizes(
    'The exact test, every case weighted and flaky',
    [200, 2000],
    async ({ size, step }) => {
      for (const draws of [3, 20]) {
        const passes = () => 1 + Math.floor(random() * (draws - 1));
        const cases = Array.from({ length: size }, () => ({
          ...{ baseline: passes(), baselineDraws: draws, candidate: passes(), candidateDraws: draws },
          weight: 0.5 + 4 * random(),
        }));
        expect(await step(`${draws} draws a side`, () => fallPValue(cases))).toBeGreaterThan(0);
      }
    },
    () => [process.pid],
  ));
