import { sql } from 'kysely';
import { countWhere } from '../db/aggregates.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { groupBy } from '../lib/collections.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { type LengthTable, verbosityOdds } from '../stats/agreement.ts';
import { sumOf, withInterval } from '../stats/interval.ts';
import { readBlindCells } from './labels/revisions.ts';
import type { Agreement, AgreementTable, Disagreement, JudgeVersion } from './schemas.ts';
import { type Cell, CELL, judgedLabels, tableOf, trustOf } from './trust.ts';

function itemsOf(db: Database, projectId: number, judge: string) {
  return db.selectFrom('labelItems').where((eb) => eb.and({ projectId, judge }));
}

async function betweenPeople(db: Database, projectId: number, judge: string): Promise<AgreementTable | null> {
  const pairs = itemsOf(db, projectId, judge)
    .innerJoin('labels', 'labels.itemId', 'labelItems.id')
    .select(sql<boolean[]>`array_agg(passed order by created_at, labeller)`.as('votes'))
    .where('labellers', '>', 1)
    .where('passed', 'is not', null)
    .groupBy('id')
    .having(sql<boolean>`count(*) > 1`);
  const cells = await db
    .selectFrom(pairs.as('pairs'))
    .select([
      sql<boolean>`votes[1]`.as('human'),
      sql<boolean>`votes[2]`.as('judge'),
      sql<number>`count(*)`.as('outputs'),
    ])
    .groupBy(['human', 'judge'])
    .execute();
  return cells.length ? tableOf(cells) : null;
}

function verbosityOf(cells: (Cell & { isLong: boolean })[]): Agreement['verbosity'] {
  const tables = [true, false].map((human) => {
    const count = (isLong: boolean, judge: boolean): number =>
      sumOf(cells, (cell) =>
        cell.human === human && cell.isLong === isLong && cell.judge === judge ? cell.outputs : 0,
      );
    return [true, false].map((isLong) => [count(isLong, true), count(isLong, false)]) as LengthTable;
  });
  const odds = verbosityOdds(tables);
  return odds && { ...withInterval('oddsRatio', odds), flagged: odds.lower > 1 };
}

export async function readAgreement(db: Database, projectId: number, judge: JudgeVersion): Promise<Agreement> {
  const { labelled, disputed, medianLength, answerModels } = await itemsOf(db, projectId, judge.name)
    .select([
      countWhere(sql`human_pass is not null`).as('labelled'),
      countWhere(sql`human_pass is null and labelled_at is not null`).as('disputed'),
      sql<number | null>`percentile_cont(0.5) within group (order by length) filter (where human_pass is not null)`.as(
        'medianLength',
      ),
      sql<string[] | null>`array_agg(distinct answer_model) filter (where answer_model is not null)`.as('answerModels'),
    ])
    .executeTakeFirstOrThrow();
  const all = await judgedLabels(db, projectId, judge.name)
    .select([...CELL, 'version', 'reserved', 'selection'])
    .select([
      sql<string>`to_char(labelled_at at time zone 'utc', 'YYYY-MM')`.as('month'),
      sql<boolean>`length > ${medianLength}::float8`.as('isLong'),
    ])
    .groupBy(['humanPass', 'passed', 'version', 'reserved', 'selection', 'month', 'isLong'])
    .orderBy('version')
    .orderBy('month')
    .orderBy('selection')
    .execute();
  const cells = all.filter(({ version }) => version === judge.version);
  const trust = await trustOf(db, projectId, judge, answerModels ?? []);

  return {
    ...trust,
    beforeRevisions: trust.revisedLabels ? tableOf(await readBlindCells(db, projectId, judge)) : null,
    unjudged: labelled - sumOf(cells, ({ outputs }) => outputs),
    reserved: tableOf(cells.filter(({ reserved }) => reserved)),
    bySelection: [...groupBy(cells, ({ selection }) => selection)].map(([selection, own]) => ({
      selection,
      ...tableOf(own),
    })),
    byMonth: [...groupBy(cells, ({ month }) => month)].map(([month, own]) => ({ month, ...tableOf(own) })),
    byVersion: [...groupBy(all, ({ version }) => version)].map(([version, own]) => ({ version, ...tableOf(own) })),
    verbosity: verbosityOf(cells),
    betweenPeople: await betweenPeople(db, projectId, judge.name),
    disputed,
  };
}

/** Those that people failed and the judge passed come first. Reserved labels are never among them. */
export function listDisagreements(
  db: Database,
  projectId: number,
  { name, version }: JudgeVersion,
  query: PageQuery,
): Promise<Page<Disagreement>> {
  const comments = sql<Disagreement['comments']>`(
    select coalesce(json_agg(json_build_object('labeller', labeller, 'comment', comment) order by created_at), '[]')
    from labels where labels.item_id = label_items.id and comment is not null
  )`;
  const rows = judgedLabels(db, projectId, name)
    .select(['id', 'criterion', 'input', 'context', 'output', 'reasoning', 'model', 'traceId', comments.as('comments')])
    .select(sql<Disagreement['human']>`case when human_pass then 'pass' else 'fail' end`.as('human'))
    .where((eb) => eb.and({ version, reserved: false }))
    .whereRef('passed', '!=', 'humanPass');
  return readPage(db.selectFrom(rows.as('disagreements')).selectAll(), query, { human: 'text', id: 'uuid' }, 'asc');
}
