import { type RawBuilder, sql } from 'kysely';

/** By the database's clock, which all servers share. */
export const inSeconds = (seconds: number): RawBuilder<string> => sql`now() + make_interval(secs => ${seconds})`;

/** From this moment, and not from the start of the transaction. */
export const inMsFromNow = (ms: number): RawBuilder<string> =>
  sql`clock_timestamp() + make_interval(secs => ${ms / 1000})`;

export const unexpired = sql<boolean>`expires_at > now()`;
