export type { MovedCase, PairedTotals } from '../../../server/src/runs/comparison/schemas.ts';
