// A histogram of latencies is a run of entries, each a bin and a count. A bin may come more than once, so two
// histograms are merged by joining them.
import { type RawBuilder, sql } from 'kysely';

/** Each bin ends this many times above its start, so one value stands for all of it within 1%. */
const GROWTH = 1.02;
/** Bin 0 holds everything below this, and stands for 0. */
const SMALLEST_MS = 1e-6;
const BINS = 2560;
const ENTRY_BYTES = 6;

export const LATENCY_BIN = sql`(case when latency_ms < ${sql.lit(SMALLEST_MS)} then 0 else least(${sql.lit(BINS - 1)},
  1 + floor(ln(latency_ms / ${sql.lit(SMALLEST_MS)}) / ${sql.lit(Math.log(GROWTH))})) end)::smallint`;

export const entryOf = (bin: RawBuilder<unknown>, count: RawBuilder<unknown>): RawBuilder<Buffer> =>
  sql`int2send(${bin}) || int4send(${count}::integer)`;

const valueOf = (bin: number): number => bin && (SMALLEST_MS * GROWTH ** bin * 2) / (1 + GROWTH);

function countsOf(histogram: Buffer): Float64Array {
  const counts = new Float64Array(BINS);
  const view = new DataView(histogram.buffer, histogram.byteOffset, histogram.length);
  for (let at = 0; at < histogram.length; at += ENTRY_BYTES) {
    const bin = view.getUint16(at);
    counts[bin] = (counts[bin] ?? 0) + view.getUint32(at + 2);
  }
  return counts;
}

/** The same counts, with each bin once. */
export function compact(histogram: Buffer): Buffer {
  const compacted = Buffer.alloc(histogram.length);
  let length = 0;
  countsOf(histogram).forEach((count, bin) => {
    if (count) length = compacted.writeUInt32BE(count, compacted.writeUInt16BE(bin, length));
  });
  return compacted.subarray(0, length);
}

/** The value at each rank, counted from 1. */
export function valuesAt(histogram: Buffer, ranks: readonly number[]): number[] {
  const counts = countsOf(histogram);
  return ranks.map((rank) => {
    let bin = 0;
    for (let seen = counts[0] ?? 0; seen < rank && bin < BINS - 1; seen += counts[bin] ?? 0) bin++;
    return valueOf(bin);
  });
}
