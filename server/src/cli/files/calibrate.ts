import { existsSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { printable } from '../../client/reports/document.ts';
import { isCounted } from '../../evals/aggregate.ts';
import { partText } from '../../evals/reports/phrases.ts';
import { calibrationFiles, type RatedAnswer } from '../../evals/scaffolds/calibration.ts';
import { readRatings } from '../../evals/scaffolds/ratings.ts';
import { figuresOf } from '../../evals/store/runs.ts';
import type { Cell, Group } from '../../evals/store/schemas.ts';
import { compareText } from '../../lib/collections.ts';
import { AppError } from '../../lib/errors.ts';
import { plural } from '../../lib/text.ts';
import { theOne } from './choice.ts';
import type { Globals } from './commands.ts';
import { outputFor } from './output.ts';
import { storeOf } from './store.ts';

export interface CalibrateFlags extends Globals, Partial<Group> {
  fromRun: string;
  labels: string;
  out: string;
  judgeModel: string;
}

const questionOf = ({ messages }: Cell): string =>
  messages.map(({ role, parts }) => `${role}: ${parts.map(partText).join('\n')}`).join('\n');

export async function calibrate(flags: CalibrateFlags): Promise<void> {
  const store = storeOf(flags);
  const run = store.resolve(flags.fromRun);
  if (run.no_look) throw new AppError('conflict', `Run ${run.id} was made with no-look, so it kept no answers.`);
  if (existsSync(flags.out) && (await readdir(flags.out)).length)
    throw new AppError('conflict', `${flags.out} is not empty. Name another folder with --out.`);
  const { matrix } = figuresOf(run);
  // A rating is of one answer, so a guess here would measure agreement on answers that nobody read.
  const { variant } = theOne('variant', matrix, (group) => group.variant, flags.variant);
  const { model } = theOne('model', matrix, (group) => group.model, flags.model);
  const ratings = await readRatings(flags.labels);

  const cases: RatedAnswer[] = [];
  let unrated = 0;
  for await (const cell of store.cells(run.id)) {
    if (cell.variant !== variant || cell.model !== model || (cell.repeat ?? 1) > 1) continue;
    if (!isCounted(cell) || cell.output === null) continue;
    const human_label = ratings.get(cell.case_id);
    if (human_label === undefined) unrated++;
    else cases.push({ id: cell.case_id, question: questionOf(cell), answer: cell.output, human_label });
  }
  if (!cases.length) {
    const [example] = ratings.keys();
    throw new AppError('invalid_input', printable(`Run ${run.id} answered no rated case, such as "${example}".`));
  }

  cases.sort((a, b) => compareText(a.id, b.id));
  const created: string[] = [];
  for (const [name, text] of Object.entries(calibrationFiles(cases, flags.judgeModel))) {
    const path = join(flags.out, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
    created.push(path);
  }

  const output = outputFor(flags);
  output.result({ run_id: run.id, cases: cases.length, created }, () => `created ${created.join('\ncreated ')}`);
  if (unrated) output.warn(`Left out ${plural(unrated, 'answer')} without a rating.`);
  if (ratings.size > cases.length)
    output.warn(`Left out ${plural(ratings.size - cases.length, 'rating')} without an answer.`);
  if ((run.repeats ?? 1) > 1) output.warn('The ratings are taken to be of the first answer to each case.');
  output.say(`\n${plural(cases.length, 'rated answer')}. Next: goldtrace validate ${join(flags.out, 'eval.yaml')}`);
}
