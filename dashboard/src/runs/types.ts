export type { EndpointInfo } from '../../../server/src/connections/schemas.ts';
export type { NotCompletedReason, Outcome } from '../../../server/src/engine/schemas.ts';
export type * from '../../../server/src/runs/comparison/schemas.ts';
export type * from '../../../server/src/runs/schemas.ts';

export type Side = 'baseline' | 'candidate';
export type Sides<Value> = Record<Side, Value>;
