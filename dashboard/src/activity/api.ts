import type { SessionTurn } from '../../../server/src/traces/schemas.ts';
import { paged, type Paged } from '../api/query-options.ts';
import { path } from '../lib/url.ts';

export type { SessionTurn };

export const turnsOf = (sessionId: string): Paged<SessionTurn> => paged(path`/sessions/${sessionId}/turns`);
