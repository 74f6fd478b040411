import type { Spending } from '../../../server/src/runs/schemas.ts';
import { one, type One } from '../api/query-options.ts';

export type { Budget } from '../../../server/src/settings/schemas.ts';

export const spendingToday = (): One<Spending> => ({ ...one<Spending>('/spending'), refetchInterval: 15_000 });
