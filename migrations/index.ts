import type { Migration } from 'kysely';
import * as access from './0001-access.ts';
import * as traces from './0002-traces.ts';
import * as evals from './0003-evals.ts';

/** Listed by hand, so that the bundle holds them. They only go forward: a backup is the way back. */
export const migrations: Record<string, Migration> = {
  '0001-access': access,
  '0002-traces': traces,
  '0003-evals': evals,
};
