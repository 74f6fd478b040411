import { bulkTable, rowsOfTraces } from '../../db/bulk.ts';
import type { Database } from '../../db/tables.ts';
import { previewsOf, readContents } from '../../traces/contents.ts';
import { type KeyedSpan, PREVIEWS, updateSpans } from '../../traces/rows.ts';
import type { SupplementRow, Trace } from './arrivals.ts';

const SUPPLEMENTS = bulkTable<'spanSupplements', SupplementRow>('spanSupplements', {
  projectId: 'integer',
  traceId: 'text',
  spanId: 'text',
  id: 'text',
  timestamp: 'timestamptz',
  arrivedAt: 'timestamptz',
  content: 'json',
});

/** Stores the supplements. A span that has new ones, or is new and finds some waiting, gets its previews from both. */
export async function supplement(
  tx: Database,
  projectId: number,
  traces: Map<string, Trace>,
  { rows, storedTraceIds }: { rows: SupplementRow[]; storedTraceIds: string[] },
): Promise<void> {
  const spanOf = (key: Pick<KeyedSpan, 'traceId' | 'spanId'>): KeyedSpan[] => {
    const span = traces.get(key.traceId)?.spans.get(key.spanId);
    return span ? [span] : [];
  };
  const waiting = storedTraceIds.length
    ? await tx
        .selectFrom(rowsOfTraces('spanSupplements', projectId, storedTraceIds))
        .select(['traceId', 'spanId'])
        .distinct()
        .execute()
    : [];
  const added = rows.length
    ? await SUPPLEMENTS.insert(tx, rows)
        .onConflict((conflict) => conflict.doNothing())
        .returning(['traceId', 'spanId'])
        .execute()
    : [];
  const isNew = (span: KeyedSpan): boolean => traces.get(span.traceId)?.touched.has(span) ?? false;
  // An ordinary log line changes no preview, so the many before it need not be read.
  const withContent = rows.filter(({ content }) => content.input ?? content.output ?? content.media);
  const changed = [...new Set([...waiting.flatMap(spanOf).filter(isNew), ...withContent.flatMap(spanOf)])];

  for await (const content of readContents(tx, projectId, changed))
    for (const span of spanOf(content)) Object.assign(span, previewsOf(content.payload));
  for (const span of added.flatMap(spanOf)) traces.get(span.traceId)?.touched.add(span);
  await updateSpans(tx, projectId, changed, PREVIEWS);
}
