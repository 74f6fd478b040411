import { sql } from 'kysely';
import type { Database } from '../db/tables.ts';
import { RUBRIC } from '../engine/grading.ts';
import { plural } from '../lib/text.ts';
import { kappa } from '../stats/agreement.ts';
import { sumOf, withInterval } from '../stats/interval.ts';
import { wilson } from '../stats/proportions.ts';
import { countRevised } from './labels/revisions.ts';
import type { AgreementTable, JudgeTrust, JudgeVersion, JudgeVersions } from './schemas.ts';
import { getJudge } from './versions.ts';

const MIN_LABELS = 30;
const MIN_OF_EACH = 5;
const SCRIPTED_LABELLER = String.raw`\mscripted\M`;
const FAMILIES = [
  /\b(chat)?gpt|\bo\d\b|davinci/,
  /claude/,
  /gemini|gemma|palm/,
  /llama/,
  /mistral|mixtral|ministral/,
  /qwen|qwq/,
  /deepseek/,
  /grok/,
  /command/,
];

/** How many outputs have this label and this verdict. */
export interface Cell {
  human: boolean;
  judge: boolean | null;
  outputs: number;
}

export function tableOf(cells: readonly Cell[]): AgreementTable {
  const count = (human: boolean, judge: boolean | null): number =>
    sumOf(cells, (cell) => (cell.human === human && cell.judge === judge ? cell.outputs : 0));
  const [tp, fn, fp, tn] = [count(true, true), count(true, false), count(false, true), count(false, false)];
  return {
    ...{ tp, fn, fp, tn, unreadable: count(true, null) + count(false, null) },
    ...withInterval('kappa', kappa({ tp, fn, fp, tn })),
    ...withInterval('falsePassRate', wilson(fp, fp + tn)),
    ...withInterval('falseFailRate', wilson(fn, tp + fn)),
    ...withInterval('accuracy', wilson(tp + tn, tp + fn + fp + tn)),
  };
}

/** Each labelled output of a judge, once for each version that has judged it. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- the builder's type is only inferable
export function judgedLabels(db: Database, projectId: number, judge: string) {
  return db
    .selectFrom('labelItems')
    .innerJoin('itemVerdicts', 'itemVerdicts.itemId', 'labelItems.id')
    .where((eb) => eb.and({ projectId, judge }))
    .where('humanPass', 'is not', null);
}

export const CELL = [
  sql<boolean>`human_pass`.as('human'),
  'passed as judge',
  sql<number>`count(*)`.as('outputs'),
] as const;

export function readCells(db: Database, projectId: number, { name, version }: JudgeVersion): Promise<Cell[]> {
  return judgedLabels(db, projectId, name)
    .select(CELL)
    .where('version', '=', version)
    .groupBy(['humanPass', 'passed'])
    .execute();
}

function describe({
  name,
  labels,
  calibrated,
  kappa,
  falsePassRate,
  scripted,
  revisedLabels,
  answeredBy,
  sameFamily,
}: Omit<JudgeTrust, 'summary'>): string {
  const who = name === RUBRIC ? 'The judge of rubrics' : `The judge "${name}"`;
  return [
    calibrated
      ? `${who} agrees with ${scripted ? 'its labellers' : 'people'} at a kappa of ${kappa?.toFixed(2)} (0 is chance, 1 is perfect) on ${plural(labels, 'label')}, and passes ${Math.round(100 * (falsePassRate ?? 0))}% of the outputs that they fail.`
      : `${who} is not calibrated: it has judged ${plural(labels, 'labelled output')}, and needs ${MIN_LABELS}, with at least ${MIN_OF_EACH} good and ${MIN_OF_EACH} bad ones.`,
    scripted && 'Some or all of its labels are scripted, not given by people.',
    revisedLabels > 0 &&
      `${plural(revisedLabels, 'label')} changed after its verdicts could be seen, which may flatter it.`,
    answeredBy.length > 1 && `Its provider has changed the model, from ${answeredBy[0]} to ${answeredBy.at(-1)}.`,
    sameFamily && "It is of the answers' own model family, and may favour them.",
  ]
    .filter(Boolean)
    .join(' ');
}

/** `answerModels` wrote the outputs that it is asked about. */
export async function trustOf(
  db: Database,
  projectId: number,
  judge: JudgeVersion,
  answerModels: readonly string[] = [],
): Promise<JudgeTrust & AgreementTable> {
  const { name, version, model } = judge;
  const table = tableOf(await readCells(db, projectId, judge));
  const models = await db
    .selectFrom('judgeModels')
    .select('model')
    .where((eb) => eb.and({ projectId, name, version }))
    .orderBy('firstSeenAt')
    .execute();
  const scriptedLabel = await db
    .selectFrom('labelItems')
    .innerJoin('labels', 'labels.itemId', 'labelItems.id')
    .select('id')
    .where((eb) => eb.and({ projectId, judge: name }))
    .where('labeller', '~*', SCRIPTED_LABELLER)
    .limit(1)
    .executeTakeFirst();
  const [good, bad] = [table.tp + table.fn, table.fp + table.tn];
  const family = FAMILIES.find((names) => names.test(model.toLowerCase()));
  const trust = {
    ...{ ...table, name, version, model },
    labels: good + bad,
    calibrated: good + bad >= MIN_LABELS && Math.min(good, bad) >= MIN_OF_EACH,
    scripted: scriptedLabel !== undefined,
    revisedLabels: await countRevised(db, projectId, name),
    answeredBy: models.map((row) => row.model),
    sameFamily: answerModels.some((other) => family?.test(other.toLowerCase()) ?? other === model),
  };
  return { ...trust, summary: describe(trust) };
}

/** Of the judges that a run asks, as it stands today. */
export async function trustOfRun(
  db: Database,
  run: { id: string; projectId: number; judgeVersions: JudgeVersions },
): Promise<JudgeTrust[]> {
  const versions = Object.entries(run.judgeVersions);
  if (!versions.length) return [];
  const some = db
    .selectFrom('draws')
    .select('model')
    .where('runId', '=', run.id)
    .where('model', 'is not', null)
    .limit(100);
  const models = await db.selectFrom(some.as('draws')).select('model').distinct().execute();
  const answerModels = models.flatMap(({ model }) => model ?? []);
  return Promise.all(
    versions.map(async ([name, version]) =>
      trustOf(db, run.projectId, await getJudge(db, run.projectId, name, version), answerModels),
    ),
  );
}

/** For a list. Each version is looked up once, so `sameFamily` is not known. */
export function withTrust<Run extends { judgeVersions: JudgeVersions }>(
  db: Database,
  projectId: number,
  runs: Run[],
): Promise<(Run & { judges: JudgeTrust[] })[]> {
  const known = new Map<string, Promise<JudgeTrust>>();
  function lookUp([name, version]: [string, number]): Promise<JudgeTrust> {
    const key = `${version} ${name}`;
    const trust =
      known.get(key) ?? getJudge(db, projectId, name, version).then((judge) => trustOf(db, projectId, judge));
    known.set(key, trust);
    return trust;
  }
  return Promise.all(
    runs.map(async (run) => ({ ...run, judges: await Promise.all(Object.entries(run.judgeVersions).map(lookUp)) })),
  );
}
