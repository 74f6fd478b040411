import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { evalProject } from '../support/eval-project.ts';
import { ROOT } from '../support/process.ts';
import { lacksPython } from '../support/python.ts';
import { EVALING_EXAMPLES } from '../support/reference.ts';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());

/** evaling's example as it is, with our own code where its own is missing. */
function example(name, code = {}) {
  const folder = join(EVALING_EXAMPLES, name);
  const files = filesIn(folder).map((file) => [file, readFileSync(join(folder, file))]);
  const ours = Object.entries(code).map(([file, own]) => [
    file,
    readFileSync(join(ROOT, 'test/fixtures/example-code', own)),
  ]);
  const project = evalProject({}, Object.fromEntries([...files, ...ours]));
  return { project, expected: JSON.parse(project.read('expected.json')) };
}

const comparable = (cells) =>
  cells
    .map(({ variant, model, case_id, output, input_tokens, output_tokens, scores }) => ({
      name: [variant, model, case_id].join(' '),
      ...{ output, input_tokens, output_tokens },
      scores: Object.fromEntries(
        Object.entries(scores).map(([name, one]) => [name, [one.weight, one.score, one.passed]]),
      ),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));

async function expectRecorded(project, { exit_code, counts, totals, aggregates, gate, cells }) {
  const run = await project.run();
  expect(run, run.stderr).toMatchObject({ code: exit_code, counts, totals, aggregates, gate });
  expect(comparable(run.cells)).toEqual(comparable(cells));
}

describe.skipIf(!existsSync(EVALING_EXAMPLES))("evaling's examples", () => {
  test.for(['text-single', 'media-single'])('%s gives the recorded cells', async (name) => {
    const { project, expected } = example(name);
    await expectRecorded(project, expected);
  });

  test.skipIf(lacksPython).for([
    ['support-triage', { 'fake_model.py': 'replay.py', 'scorers/category.py': 'category.py' }],
    [
      'rag-pipeline',
      { 'pipeline.py': 'replay.py', 'scorers/answered.py': 'answered.py', 'scorers/cited.py': 'cited.py' },
    ],
  ])('%s gives its recorded table from its recorded outputs', async ([name, code]) => {
    const { project, expected } = example(name, code);
    const cases = project
      .read('cases.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const recordings = expected.cells.map(({ variant, model, case_id, output, input_tokens, output_tokens }) => {
      const { ticket, question = ticket } = cases.find(({ id }) => id === case_id);
      const system = parse(project.read(`prompts/${variant}.yaml`))[0].content;
      return { model, system, question, reply: { text: output, input_tokens, output_tokens } };
    });
    project.write('recordings.json', JSON.stringify(recordings));
    await expectRecorded(project, expected);
  });

  test.skipIf(lacksPython)('no-look grades a source up to its limit, and stores nothing of it', async () => {
    const { project, expected } = example('no-look', {
      'sources/prod_tickets.py': 'tickets.py',
      'scorers/brief.py': 'brief.py',
    });
    const { counts, aggregates, gate } = expected;
    const run = await project.run();
    expect(run, run.stderr).toMatchObject({ code: 0, counts, aggregates, gate });
    expect(run.cells[0].scores.brief.detail).toMatch(/characters/);
    const stored = filesIn(project.path('.evaling')).map((file) => project.read(join('.evaling', file)));
    expect(stored.filter((text) => /u\d+@example/.test(text))).toEqual([]);
    expect(await project.json(['validate'])).toMatchObject({ code: 0, requests: 50, sampled: true, source_total: 100 });
    expect(await project.json(['run', '--sample', '2'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('limit'),
    });

    project.configure(project.read('eval.yaml').replace(/^ +limit:.*\n/m, ''));
    expect(await project.run()).toMatchObject({ code: 2, stderr: expect.stringContaining('no limit') });
    expect((await project.run(['--max-cost', '1'])).counts.total).toBe(250);
  });
});
