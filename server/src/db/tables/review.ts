import type { Generated } from 'kysely';
import type { Complaints } from '../../review/reasons.ts';
import type { JsonColumn, TraceKey } from './columns.ts';

export interface ReviewTables {
  reviewChanges: TraceKey & { id: Generated<string> };
  reviewItems: TraceKey & {
    rank: number;
    timestamp: string;
    feature: string;
    promptVersion: string;
    complaints: JsonColumn<Complaints>;
    attempt: string | null;
    regenerations: number;
    groupId: string | null;
    fingerprint: string | null;
    sketch: string | null;
    leads: Generated<boolean>;
    closure: string | null;
  };
  reviewBands: TraceKey & { band: number };
  reviewClaims: TraceKey & { holder: string; expiresAt: string };
}
