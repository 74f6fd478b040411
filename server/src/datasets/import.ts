import type { Actor } from '../access/audit.ts';
import type { Database } from '../db/tables.ts';
import { TARGETS } from '../formats/case-mapping.ts';
import { describeProblems, type Problem } from '../formats/records.ts';
import { AppError } from '../lib/errors.ts';
import { carryOut } from './cases.ts';
import { type Reading, readImport } from './import-reading.ts';
import type { Import, Imported, ImportPreview } from './import-schemas.ts';
import { type Plan, planCases } from './plan.ts';
import { type DatasetHead, findDataset, lockDataset } from './queries.ts';

const CASES_SHOWN = 10;
const PROBLEMS_SHOWN = 100;
const PROBLEMS_IN_AN_ERROR = 5;

const lineOf = ({ where }: Problem): number =>
  where === null ? -1 : Number(/^(?:line|item) (\d+)$/.exec(where)?.[1] ?? 0);

async function planImport(
  db: Database,
  by: Actor,
  dataset: DatasetHead,
  reading: Reading,
): Promise<{ plan: Plan; problems: Problem[] }> {
  const plan = await planCases(
    db,
    by,
    dataset,
    reading.cases.map(({ where: _where, ...item }) => item),
  );
  const refusals = plan.refusals.map(({ position, field, message }) => ({
    where: reading.cases[position]?.where ?? null,
    message: `${field}: ${message}`,
  }));
  return { plan, problems: [...reading.problems, ...refusals].sort((a, b) => lineOf(a) - lineOf(b)) };
}

const countUnchecked = ({ cases }: Reading): number =>
  cases.filter(({ expect }) => Object.values(expect).every((value) => Array.isArray(value) && !value.length)).length;

/** It does not say which split a case would go to, since a preview leaves no record. */
export async function previewImport(db: Database, by: Actor, name: string, request: Import): Promise<ImportPreview> {
  const dataset = await findDataset(db, by.project.id, name);
  const reading = await readImport(request);
  const { plan, problems } = await planImport(db, by, dataset, reading);
  return {
    ...reading,
    ...plan,
    revision: dataset.revision,
    unchecked: countUnchecked(reading),
    targets: TARGETS,
    sample: reading.cases.slice(0, CASES_SHOWN),
    problems: problems.slice(0, PROBLEMS_SHOWN),
    problemCount: problems.length,
  };
}

export async function importCases(db: Database, by: Actor, name: string, request: Import): Promise<Imported> {
  const reading = await readImport(request);
  return db.transaction().execute(async (tx) => {
    const dataset = await lockDataset(tx, by.project.id, name);
    if ((request.revision ?? dataset.revision) !== dataset.revision)
      throw new AppError(
        'conflict',
        'The dataset has changed since the preview. Look at a new one. Nothing was saved.',
      );
    const { plan, problems } = await planImport(tx, by, dataset, reading);
    if (problems.length) {
      const message = describeProblems(problems.slice(0, PROBLEMS_IN_AN_ERROR), problems.length);
      throw new AppError(reading.problems.length ? 'invalid_input' : 'conflict', `Nothing was saved.\n${message}`);
    }
    return { ...(await carryOut(tx, by, dataset, plan)), unchecked: countUnchecked(reading), notes: reading.notes };
  });
}
