import type { Generated } from 'kysely';
import type { ReviewReason } from '../../review/schemas.ts';
import type { TraceKey } from './columns.ts';

export interface ReviewTables {
  reviewItems: TraceKey & { reasons: ReviewReason[]; queuedAt: Generated<string>; closedAt: string | null };
}
