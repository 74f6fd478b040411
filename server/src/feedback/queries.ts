import type { Project } from '../access/principal.ts';
import { isAnyOf, rowsOfTraces } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { redactorOf } from '../ingest/redaction/redactor.ts';
import { groupBy } from '../lib/collections.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { StoredFeedback } from './schemas.ts';

const COLUMNS = StoredFeedback.keyof().options;

export function countThumbs(thumbs: Pick<StoredFeedback, 'value'>[]): { thumbsUp: number; thumbsDown: number } {
  const thumbsUp = thumbs.filter(({ value }) => value === 'up').length;
  return { thumbsUp, thumbsDown: thumbs.length - thumbsUp };
}

/** Of each trace, oldest first, without the thumbs that later ones replaced. */
export async function readFeedback(
  db: Database,
  projectId: number,
  traceIds: readonly string[],
): Promise<Map<string, StoredFeedback[]>> {
  const events = await db
    .selectFrom(rowsOfTraces('feedback', projectId, traceIds))
    .select(['traceId', ...COLUMNS])
    .where('replaced', '=', false)
    .orderBy('timestamp')
    .orderBy('id')
    .execute();
  return groupBy(events, ({ traceId }) => traceId);
}

export function listSessionFeedback(
  db: Database,
  project: Project,
  sessionId: string,
  query: PageQuery,
): Promise<Page<StoredFeedback>> {
  const scores = db
    .selectFrom('sessionFeedback')
    .select(COLUMNS)
    .where('projectId', '=', project.id)
    .where(isAnyOf('sessionId', redactorOf(project).storedIds(sessionId)));
  return readPage(scores, query, { timestamp: 'time', id: 'text' }, 'asc');
}
