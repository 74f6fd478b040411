import type { Database } from '../../db/tables.ts';
import { groupBy } from '../../lib/collections.ts';
import { digestOf, digestOfTrace, findTombstones } from '../../privacy/tombstones.ts';
import { type Arrival, isSpan, type Outcome } from './arrivals.ts';

export async function findErased(
  tx: Database,
  projectId: number,
  arrivals: Arrival[],
): Promise<Pick<Outcome, 'erased' | 'toErase'>> {
  const traces = [...new Set(arrivals.map(({ traceId }) => traceId))].map((id) => ({
    id,
    digest: digestOfTrace(id),
  }));
  const users = [...groupBy(arrivals.filter(isSpan), ({ userId }) => userId)].flatMap(([id, spans]) =>
    id === null ? [] : [{ spans, digest: digestOf('user', id) }],
  );
  const tombstones = await findTombstones(
    tx,
    projectId,
    [...traces, ...users].map(({ digest }) => digest),
  );
  const erased = new Set(traces.filter(({ digest }) => tombstones.has(digest)).map(({ id }) => id));
  const late = users.flatMap(({ spans, digest }) =>
    spans.filter(({ timestamp }) => tombstones.covers(digest, timestamp)),
  );
  return { erased, toErase: new Set(late.map(({ traceId }) => traceId).filter((id) => !erased.has(id))) };
}
