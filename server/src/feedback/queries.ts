import type { Project } from '../access/principal.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { Redactor } from '../ingest/redaction/redactor.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { StoredFeedback } from './schemas.ts';

const COLUMNS = StoredFeedback.keyof().options;

export function countThumbs(thumbs: Pick<StoredFeedback, 'value'>[]): { thumbsUp: number; thumbsDown: number } {
  const thumbsUp = thumbs.filter(({ value }) => value === 'up').length;
  return { thumbsUp, thumbsDown: thumbs.length - thumbsUp };
}

/** Oldest first, without the thumbs that later ones replaced. */
export function listFeedback(db: Database, projectId: number, traceId: string): Promise<StoredFeedback[]> {
  return db
    .selectFrom('feedback')
    .select(COLUMNS)
    .where((eb) => eb.and({ projectId, traceId, replaced: false }))
    .orderBy('timestamp')
    .orderBy('id')
    .execute();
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
    .where((eb) => eb.and({ projectId: project.id, sessionId: new Redactor(project).text(sessionId) }));
  return readPage(scores, query, { timestamp: 'time', id: 'text' }, 'asc');
}
