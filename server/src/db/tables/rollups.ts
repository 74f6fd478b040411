import type { Generated } from 'kysely';
import type { Dimension } from '../../rollups/groups.ts';
import type { Measures } from '../../rollups/measures.ts';

export interface RollupTables {
  rollups: Record<Dimension, string | null> & Measures & { projectId: number; span: number; bucket: number };
  rollupMarks: {
    id: Generated<number>;
    projectId: number;
    buckets: Generated<number[]>;
    traceIds: Generated<string[]>;
  };
  staleBuckets: { projectId: number; bucket: number; dueAt: string };
}
