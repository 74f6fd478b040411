import { stringify } from 'yaml';
import { stringifyJson } from '../../lib/json.ts';
import type { Rating } from './ratings.ts';

export interface RatedAnswer {
  id: string;
  /** What the model was asked. Few answers can be judged without it. */
  question: string;
  answer: string;
  human_label: Rating;
}

const STANCES = {
  strict: 'Be exacting. Any error, gap, evasion or padding counts against the answer.',
  lenient: 'Ask only whether the person who asked was helped. Style, length and small gaps do not count.',
};

interface Scale {
  /** Finishes "The score is". */
  wording: string;
  /** A point off is a near miss. */
  isGraded: boolean;
}

/** The judge must answer in the terms that people rated in, or it could never agree with them. */
function scaleOf(ratings: Rating[]): Scale {
  const used = [...new Set(ratings)];
  if (!used.every((rating) => typeof rating === 'number'))
    return {
      wording: `one of ${used
        .map((rating) => JSON.stringify(rating))
        .sort()
        .join(', ')}`,
      isGraded: false,
    };
  const [lowest = 1] = used.sort((a, b) => a - b);
  const highest = used.at(-1) ?? lowest;
  const kind = used.every(Number.isInteger) ? 'a whole number' : 'a number';
  const top = [1, 5, 10, 100].find((usual) => highest <= usual) ?? highest;
  const bottom = Math.min(top === 1 ? 0 : 1, lowest);
  return { wording: `${kind} from ${bottom} for the worst to ${top} for the best`, isGraded: top > 1 };
}

function rubricOf(stance: string, { wording }: Scale): string {
  // A label is the user's text, and a rubric is a template.
  const scale = /\{[{%#]/.test(wording) ? `{{ ${JSON.stringify(wording)} }}` : wording;
  const instruction = [
    `You rate an answer that a model gave. ${stance}`,
    `The score is ${scale}.`,
    'Reply with JSON alone: {"rationale": "one sentence", "score": ...}',
  ];
  return stringify([
    { role: 'system', content: instruction.join('\n') },
    { role: 'user', content: 'Question:\n{{ question }}\n\nAnswer:\n{{ answer }}' },
  ]);
}

function configOf(judgeModel: string, { isGraded }: Scale): string {
  const provider = judgeModel.startsWith('claude') ? 'anthropic' : 'openai';
  const close = '  - criterion: close-agreement\n    scorer: { type: agreement, mode: within, tolerance: 1 }\n';
  return `# This eval tests a judge. Each variant is a rubric, and each case is an answer that a person rated.

models:
  - id: ${JSON.stringify(judgeModel)}
    provider: ${provider}

variants:
${Object.keys(STANCES)
  .map((name) => `  - name: rubric-${name}\n    prompt: rubrics/${name}.yaml\n`)
  .join('')}
cases:
  file: calibration.jsonl

scorecard:
  - criterion: exact-agreement
    scorer: { type: agreement }
${isGraded ? close : ''}
thresholds:
  min_pass_rate: 0.8 # a case passes when every criterion does
`;
}

const README = `# Which rubric agrees with your ratings?

\`calibration.jsonl\` holds the answers that you rated, and \`rubrics/\` two ways to ask a judge for the same rating.

1. Rewrite the rubrics, so that they say what you looked for.
2. \`goldtrace validate\` estimates the cost, and \`goldtrace run\` asks the judge.
3. \`goldtrace show latest --failures\` lists the answers on which it differs from you. Sometimes it is right.

With fewer than about 50 ratings, a difference between two rubrics is mostly chance.

To use the better one under \`judges:\` in your own eval, write \`{{ output }}\` for \`{{ answer }}\`, and a variable of your
cases, such as \`{{ vars.question }}\`, for \`{{ question }}\`. An \`llm-judge\` needs a numeric score, and its \`scale\`.
`;

/** An eval of two rubrics against people's ratings, by path. */
export function calibrationFiles(cases: RatedAnswer[], judgeModel: string): Record<string, string> {
  const scale = scaleOf(cases.map((item) => item.human_label));
  const rubrics = Object.entries(STANCES).map(([name, stance]) => [`rubrics/${name}.yaml`, rubricOf(stance, scale)]);
  return {
    'calibration.jsonl': cases.map((item) => `${stringifyJson(item)}\n`).join(''),
    ...(Object.fromEntries(rubrics) as Record<string, string>),
    'eval.yaml': configOf(judgeModel, scale),
    'README.md': README,
  };
}
