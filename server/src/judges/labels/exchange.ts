import { sql } from 'kysely';
import type { Actor } from '../../access/audit.ts';
import { isAnyOf } from '../../db/bulk.ts';
import { readPage } from '../../db/keyset.ts';
import type { Database } from '../../db/tables.ts';
import { slicesOf } from '../../lib/collections.ts';
import { AppError } from '../../lib/errors.ts';
import type { Page, PageQuery } from '../../lib/paging.ts';
import { holdOffErasure } from '../../privacy/tombstones.ts';
import type { JudgeVersion } from '../schemas.ts';
import { ensureItems, keyOf, type LabelRow, type NewItem, saveLabels } from './items.ts';
import { isRevised } from './revisions.ts';
import type { LabelsSaved, NewLabel, StoredLabel } from './schemas.ts';

const LABELS_A_STEP = 2000;

/** All or nothing. `whereOf` names a label in a message. */
export async function importLabels(
  tx: Database,
  { project, actor }: Actor,
  judge: JudgeVersion,
  labels: readonly NewLabel[],
  whereOf = (index: number): string => `[${index}]`,
): Promise<LabelsSaved> {
  await holdOffErasure(tx, project.id);
  const named = await tx
    .selectFrom('labelItems')
    .select(['id', 'key', 'output'])
    .where((eb) => eb.and({ projectId: project.id, judge: judge.name }))
    .where(
      isAnyOf(
        'id',
        labels.flatMap(({ id }) => id ?? []),
      ),
    )
    .execute();
  const known = new Map(named.map((item) => [item.id, item]));

  const items = new Map<string, NewItem>();
  const given = new Map<string, Omit<LabelRow, 'itemId'> & { key: string; index: number }>();
  for (const [index, { id, input, context = null, output, label, answerModel, ...rest }] of labels.entries()) {
    const criterion = judge.criterion ?? rest.criterion;
    if (!criterion)
      throw new AppError(
        'invalid_input',
        `${whereOf(index)}: criterion is required, since each rubric is its own. Nothing was saved.`,
      );
    const stored = known.get(id ?? '');
    const key =
      stored?.output === output
        ? stored.key
        : keyOf('import', input, context, output, judge.criterion ? null : criterion);
    items.set(key, { judge: judge.name, key, criterion, input, context, output, answerModel, selection: 'import' });

    const row = {
      key,
      index,
      labeller: rest.labeller ?? actor,
      passed: label === 'pass',
      comment: rest.comment || null,
    };
    const twin = given.get(`${key} ${row.labeller}`);
    if (twin && twin.passed !== row.passed) {
      const advice = 'If two people gave them, name each as its labeller. Nothing was saved.';
      throw new AppError(
        'invalid_input',
        `${whereOf(index)}: contradicts ${whereOf(twin.index)}, which has the same input and output. ${advice}`,
      );
    }
    given.set(`${key} ${row.labeller}`, row);
  }

  for (const slice of slicesOf(given.values(), LABELS_A_STEP)) {
    const ids = await ensureItems(
      tx,
      project,
      slice.flatMap(({ key }) => items.get(key) ?? []),
    );
    await saveLabels(
      tx,
      slice.map((row) => ({ ...row, itemId: ids.get(row.key) ?? '' })),
    );
  }
  return { labels: given.size, outputs: items.size };
}

const revisedFrom = sql<StoredLabel['revisedFrom']>`case
  when not ${isRevised} then null when blind_passed then 'pass' when not blind_passed then 'fail' else 'skip'
end`;

/** People's labels, without any verdict of the judge. */
function labelsOf(db: Database, projectId: number, judge: string) {
  return db
    .selectFrom('labelItems')
    .innerJoin('labels', 'labels.itemId', 'labelItems.id')
    .select([
      'id',
      'criterion',
      'input',
      'context',
      'output',
      'labeller',
      'comment',
      'answerModel',
      'selection',
      'createdAt',
    ])
    .select(sql<StoredLabel['label']>`case when passed then 'pass' else 'fail' end`.as('label'))
    .select(revisedFrom.as('revisedFrom'))
    .where((eb) => eb.and({ projectId, judge }))
    .where('passed', 'is not', null);
}

export function listLabels(
  db: Database,
  projectId: number,
  judge: string,
  query: PageQuery,
): Promise<Page<StoredLabel>> {
  return readPage(labelsOf(db, projectId, judge), query, { id: 'uuid', labeller: 'text' }, 'asc');
}

export function readAllLabels(db: Database, projectId: number, judge: string): Promise<StoredLabel[]> {
  return labelsOf(db, projectId, judge).orderBy('createdAt').orderBy('id').execute();
}
