import type { Project } from '../access/principal.ts';
import type { Storage } from '../db/connection.ts';
import { GroupCommit } from '../db/group-commit.ts';
import type { Database } from '../db/tables.ts';
import { arrivalTime } from '../lib/time.ts';
import { eraseTraces } from '../privacy/erasure.ts';
import { ERASED } from '../privacy/tombstones.ts';
import { withoutSealed } from '../traces/draw-traces.ts';
import type { Refusals } from './batch.ts';
import { packPayloads } from './packing.ts';
import { type IncomingSpan, type IncomingSupplement, redactSupplement, toSpanRow, type UnpackedRow } from './span.ts';
import type { Arrival, Outcome, SupplementRow } from './store/arrivals.ts';
import { MAX_SPANS_A_TRACE, storeArrivals } from './store/store.ts';

const CLASH = 'traceId: already names a trace with other content, which was kept. Give each model call its own id';
const FULL = `its trace already has ${MAX_SPANS_A_TRACE} spans, which is the limit. Start a new trace for each unit of work`;

/** In place, so that the texts can be collected during the commit. */
async function packed(rows: (UnpackedRow | SupplementRow)[]): Promise<Arrival[]> {
  const spans = rows.filter((row) => 'payload' in row);
  const payloads = await packPayloads(spans.map(({ payload }) => payload));
  for (const [i, span] of spans.entries()) Object.assign(span, { payload: payloads[i] });
  return rows as Arrival[];
}

/** The one path by which any part of a trace, in any format, is redacted and stored. */
export class TraceWriter {
  readonly #db: Database;
  readonly #commits: GroupCommit<Arrival, Outcome>;

  constructor(storage: Storage) {
    this.#db = storage.db;
    this.#commits = new GroupCommit(storage, storeArrivals);
  }

  /** Resolves after the commit. It is not async, so that the decoded request can be collected meanwhile. */
  write(project: Project, parts: readonly (IncomingSpan | IncomingSupplement)[], bytes: number): Promise<Refusals> {
    const rows = parts.map((part): UnpackedRow | SupplementRow =>
      'payload' in part
        ? toSpanRow(project, part)
        : {
            ...part,
            projectId: project.id,
            arrivedAt: arrivalTime(),
            content: redactSupplement(project, part.content),
          },
    );
    return this.#commit(project, rows, bytes);
  }

  async #commit(project: Project, unpacked: (UnpackedRow | SupplementRow)[], bytes: number): Promise<Refusals> {
    const rows = await packed(unpacked);
    const { clashes, excess, erased, toErase } = await this.#commits.write(project.id, withoutSealed(rows), bytes);
    const late = new Set(rows.map(({ traceId }) => traceId).filter((traceId) => toErase.has(traceId)));
    if (late.size) await eraseTraces(this.#db, { project, actor: 'an earlier erasure' }, [...late]);
    return rows.map((row) => {
      if (erased.has(row.traceId) || late.has(row.traceId)) return ERASED;
      return clashes.has(row) ? CLASH : excess.has(row) ? FULL : undefined;
    });
  }
}
