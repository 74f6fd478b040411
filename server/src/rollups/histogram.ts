// A histogram of latencies is a run of entries, each a bin and a count. A bin may come more than once, so two
// histograms are merged by joining them. A long entry is a zero byte, the bin and the count. A short one is one byte:
// how many bins it skips after the entry before it, and the count. Moving these bytes is most of a chart's time.
import { type RawBuilder, sql } from 'kysely';

/** Each bin ends this many times above its start, so one value stands for all of it within 1%. */
const GROWTH = 1.02;
/** Bin 0 holds everything below this, and stands for 0. */
const SMALLEST_MS = 1e-6;
const BINS = 2560;
const LONG_BYTES = 7;
const COUNT_BITS = 5;
const SHORT_COUNTS = 2 ** COUNT_BITS;
const SHORT_SKIPS = 2 ** (8 - COUNT_BITS);

export const LATENCY_BIN = sql`(case when latency_ms < ${sql.lit(SMALLEST_MS)} then 0 else least(${sql.lit(BINS - 1)},
  1 + floor(ln(latency_ms / ${sql.lit(SMALLEST_MS)}) / ${sql.lit(Math.log(GROWTH))})) end)::smallint`;

export const entryOf = (bin: RawBuilder<unknown>, count: RawBuilder<unknown>): RawBuilder<Buffer> =>
  sql`decode('00', 'hex') || int2send(${bin}) || int4send(${count}::integer)`;

const valueOf = (bin: number): number => bin && (SMALLEST_MS * GROWTH ** bin * 2) / (1 + GROWTH);

function countsOf(histogram: Buffer): Float64Array {
  const counts = new Float64Array(BINS);
  for (let at = 0, bin = 0; at < histogram.length;) {
    const byte = histogram[at] ?? 0;
    bin = byte ? bin + 1 + (byte >> COUNT_BITS) : histogram.readUInt16BE(at + 1);
    counts[bin] = (counts[bin] ?? 0) + (byte ? byte % SHORT_COUNTS : histogram.readUInt32BE(at + 3));
    at += byte ? 1 : LONG_BYTES;
  }
  return counts;
}

/** The same counts, with each bin once. */
export function compact(histogram: Buffer): Buffer {
  const counts = countsOf(histogram);
  const compacted = Buffer.alloc(LONG_BYTES * Math.min(BINS, histogram.length));
  let length = 0;
  for (let bin = 0, last = -Infinity; bin < BINS; bin++) {
    const count = counts[bin];
    if (!count) continue;
    const skipped = bin - last - 1;
    if (skipped < SHORT_SKIPS && count < SHORT_COUNTS) compacted[length++] = skipped * SHORT_COUNTS + count;
    else length = compacted.writeUInt32BE(count, compacted.writeUInt16BE(bin, length + 1));
    last = bin;
  }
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
