import type { Socket } from 'node:net';
import pg from 'pg';

const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

/** The database could not be used, for a reason that may pass. */
export class DatabaseDown extends Error {
  override readonly name = 'DatabaseDown';
}

/** Whether the failure is the database's state and not our query, so that trying again later can work. */
export function isOutage(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return /^(08|40|53|57|58|25006|25P03|55000|55P03)/.test(codeOf(error));
  if (!(error instanceof Error)) return false;
  return (
    error instanceof DatabaseDown ||
    /^E(CONN|PIPE|TIMEDOUT|HOST|NET|NOTFOUND|AI_|NOSPC)/.test(codeOf(error)) ||
    /Connection terminated|trying to connect|not queryable/.test(error.message)
  );
}

export function isDiskFull(error: unknown): boolean {
  if (error instanceof DatabaseDown) return error.message.includes('No space left on device');
  return ['53100', 'ENOSPC'].includes(codeOf(error));
}

/**
 * Ends a connection whose statement gets no answer in time, which rolls its transaction back. PostgreSQL's own
 * `statement_timeout` cannot help when the server is frozen or out of reach, and the driver's `query_timeout` would
 * hand the connection on with its transaction open.
 */
export function cutWhenSilent(client: pg.PoolClient, seconds: number): void {
  const state = client as unknown as { connection: { stream: Socket }; readyForQuery: boolean };
  const { stream } = state.connection;
  if (stream.timeout) return;
  stream.setTimeout(seconds * 1000).on('timeout', () => {
    if (!state.readyForQuery) stream.destroy(new DatabaseDown(`The database gave no answer in ${seconds} s.`));
  });
}
