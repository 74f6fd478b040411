import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blockRunsOf, runsOf, without } from '../../server/src/rollups/buckets.ts';

const bucketsIn = (runs) =>
  runs.flatMap(([start, end]) => Array.from({ length: end - start }, (_, index) => start + index));
const bucket = fc.integer({ min: 0, max: 500 });

test('whole blocks make up a range without its stale buckets, each bucket once', () => {
  const property = fc.property(
    bucket,
    bucket,
    fc.array(bucket),
    fc.integer({ min: 1, max: 12 }),
    (start, length, marked, most) => {
      const stale = runsOf(marked, most);
      const avoided = new Set(bucketsIn(stale));
      expect(stale.length).toBeLessThanOrEqual(most);
      expect(marked.filter((one) => !avoided.has(one))).toEqual([]);
      if (new Set(marked).size <= most) expect(avoided).toEqual(new Set(marked));

      const blocks = without([start, start + length], stale).flatMap((run) => blockRunsOf(run));
      expect(blocks.filter(({ span, run }) => run.some((end) => end % span))).toEqual([]);
      expect(bucketsIn(blocks.map(({ run }) => run))).toEqual(
        bucketsIn([[start, start + length]]).filter((one) => !avoided.has(one)),
      );
    },
  );
  fc.assert(property, { seed: 8, numRuns: 300 });
});
