import { type Expression, sql, type SqlBool } from 'kysely';
import type { Project } from '../../access/principal.ts';
import { hashInput } from '../../datasets/split.ts';
import { bulkTable, excluded, isAnyOf } from '../../db/bulk.ts';
import type { VerdictColumns } from '../../db/tables/judges.ts';
import type { Database, Tables } from '../../db/tables.ts';
import type { Question } from '../../engine/judge.ts';
import { sha256, shareOf } from '../../lib/hashes.ts';
import { canonicalJson } from '../../lib/json.ts';
import { NOTE_REVISION } from './revisions.ts';
import type { Selection } from './schemas.ts';

const RESERVED_SHARE = 0.3;

type Origin = Partial<Pick<Tables['labelItems'], 'traceId' | 'userDigests' | 'datasetId' | 'caseId' | 'answerModel'>>;

export interface NewItem extends Question, Origin {
  judge: string;
  /** Equal for what counts as the same output. */
  key: string;
  selection: Selection;
}

export const keyOf = (...parts: unknown[]): string => sha256(canonicalJson(parts)).slice(0, 32);

const ITEMS = bulkTable<'labelItems', NewItem & { projectId: number; length: number; reserved: boolean }>(
  'labelItems',
  {
    projectId: 'integer',
    judge: 'text',
    key: 'text',
    criterion: 'text',
    input: 'json',
    context: 'json',
    output: 'text',
    length: 'integer',
    answerModel: 'text',
    selection: 'text',
    reserved: 'boolean',
    traceId: 'text',
    userDigests: 'text[]',
    datasetId: 'integer',
    caseId: 'text',
  },
);

export interface LabelRow {
  itemId: string;
  labeller: string;
  passed: boolean | null;
  comment: string | null;
}
const LABELS = bulkTable<'labels', LabelRow>('labels', {
  itemId: 'uuid',
  labeller: 'text',
  passed: 'boolean',
  comment: 'text',
});

/** By the input, so that no output of a question that was tuned to counts as untouched. */
const isReserved = (project: Project, { input }: NewItem): boolean =>
  shareOf(hashInput(project, input).slice(-8)) < RESERVED_SHARE;

/** Adds those that are new, all of one judge. Returns the id for each key. Erasure must be held off. */
export async function ensureItems(
  tx: Database,
  project: Project,
  items: readonly NewItem[],
): Promise<Map<string, string>> {
  const [first] = items;
  if (!first) return new Map();
  const rows = items.map((item) => ({
    ...item,
    projectId: project.id,
    length: item.output.length,
    reserved: isReserved(project, item),
  }));
  await ITEMS.insert(
    tx,
    rows.sort((a, b) => (a.key < b.key ? -1 : 1)),
  )
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const stored = await tx
    .selectFrom('labelItems')
    .select(['key', 'id'])
    .where((eb) => eb.and({ projectId: project.id, judge: first.judge }))
    .where(
      isAnyOf(
        'key',
        items.map(({ key }) => key),
      ),
    )
    .execute();
  return new Map(stored.map(({ key, id }) => [key, id]));
}

/** Has each of these outputs follow the majority of its labels. */
async function recount(tx: Database, itemIds: string[]): Promise<void> {
  await sql`
    update label_items set claimed_by = null, (labellers, human_pass, labelled_at) = (
      select count(*), nullif(sign(sum(2 * passed::integer - 1)), 0) > 0, min(created_at) filter (where passed is not null)
      from labels where item_id = label_items.id
    ) where ${isAnyOf('id', itemIds)}`.execute(tx);
}

/** A person's later label replaces their earlier one. No two rows may have the same output and person. */
export async function saveLabels(tx: Database, rows: readonly LabelRow[]): Promise<void> {
  const itemIds = [...new Set(rows.map(({ itemId }) => itemId))];
  await tx.selectFrom('labelItems').select('id').where(isAnyOf('id', itemIds)).orderBy('id').forNoKeyUpdate().execute();
  await LABELS.insert(tx, rows)
    .onConflict((conflict) =>
      conflict.columns(['itemId', 'labeller']).doUpdateSet({ ...excluded(['passed', 'comment']), ...NOTE_REVISION }),
    )
    .execute();
  await recount(tx, itemIds);
}

/** The output may have been erased meanwhile. */
export async function storeVerdict(
  db: Database,
  itemId: string,
  { version, passed, reasoning, probability, model }: VerdictColumns,
): Promise<void> {
  await sql`
    insert into item_verdicts (item_id, version, passed, reasoning, probability, model)
    select id, ${version}, ${passed}, ${reasoning}, ${probability}, ${model} from label_items where id = ${itemId} for key share
    on conflict (item_id, version) do update
    set (passed, reasoning, probability, model) = (excluded.passed, excluded.reasoning, excluded.probability, excluded.model)`.execute(
    db,
  );
}

/** With their labels and verdicts. Returns how many there were. */
export async function deleteItems(tx: Database, projectId: number, which: Expression<SqlBool>): Promise<number> {
  const { numDeletedRows } = await tx
    .deleteFrom('labelItems')
    .where('projectId', '=', projectId)
    .where(which)
    .executeTakeFirstOrThrow();
  return Number(numDeletedRows);
}
