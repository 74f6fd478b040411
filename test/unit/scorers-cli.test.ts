import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startModel, verdict } from '../support/model.ts';
import { goldtrace, makeFolder } from '../support/process.ts';
import { lacksPython } from '../support/python.ts';

test.skipIf(lacksPython)(
  "the built command runs judges and the user's code, whose printing stays out of --json",
  async () => {
    const [cwd, model] = [makeFolder(), await startModel()];
    onTestFinished(() => (model.close(), rmSync(cwd, { recursive: true })));
    model.script = ({ body }) => {
      const { A } = JSON.parse(body.messages[1].content);
      return A ? JSON.stringify({ reasoning: '', verdict: A.output === 'hello' ? 'A' : 'B' }) : verdict(false);
    };
    writeFileSync(join(cwd, 'a.py'), 'def score(output, case):\n    print("from Python")\n    return 0.25');
    writeFileSync(
      join(cwd, 'a.ts'),
      'export const score = (_: string): number => (console.log("from TypeScript"), 0.75);',
    );
    writeFileSync(
      join(cwd, 'eval.yaml'),
      `models:
  - {id: echo, provider: mock}
  - {id: grader, provider: openai-compatible, base_url: "${model.url}", role: judge}
variants: [{name: plain, prompt: [{role: user, content: "{{ word | lower }}"}]}]
cases: [{vars: {word: Hello}, expected: goodbye}]
scorecard:
  - {criterion: py, scorer: {type: python, file: a.py}}
  - {criterion: ts, scorer: {type: javascript, file: a.ts}}
  - {criterion: better, scorer: {type: pairwise, model: grader, criterion: Greets.}}
  - {criterion: kind, scorer: {type: pass-fail, model: grader, criterion: Is kind.}}
`,
    );

    const { stdout, stderr } = await goldtrace(['--json', 'run'], { cwd, env: { HOME: cwd } }).exited;
    expect(stderr).toMatch(/from Python[^]*from TypeScript/);
    expect(JSON.parse(stdout)).toMatchObject({ aggregates: { overall: { score: 0.5 } }, totals: { judge_calls: 3 } });
  },
);
