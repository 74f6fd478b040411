import { describe, expect, test } from 'vitest';
import { bodyOf } from '../../server/src/alerts/webhooks/payloads.ts';
import { CHECKPOINTS, findRise, testCheckpoint } from '../../server/src/stats/alarms.ts';
import { meanInterval, quantileRanks } from '../../server/src/stats/measurements.ts';
import { rateChange, wilson } from '../../server/src/stats/proportions.ts';
import reference from '../fixtures/reference-values.json';
import { seededRandom } from '../support/random.ts';

const expectClose = (found, expected) => {
  for (const name of ['estimate', 'lower', 'upper']) expect(found[name]).toBeCloseTo(expected[name], 9);
};

describe('reference values', () => {
  test.for(reference.wilson.cases)('Wilson: $name', ({ input: { k, n }, expected }) => {
    if (expected) expectClose(wilson(k, n), expected);
    else expect(wilson(k, n)).toBeNull();
  });

  test.for(reference.thumbsDown.cases)('thumbs-down: $name', ({ input, expected }) => {
    const old = { events: input.oldDown, total: input.oldN };
    const next = { events: input.newDown, total: input.newN };
    expectClose(rateChange(old, next), expected);
    const { pValue, worse } = testCheckpoint(old, next);
    expect([pValue / expected.pWorse, worse]).toEqual([expect.closeTo(1, 5), expected.alertIfCheckpoint]);
  });

  test('checkpoints', () => expect(CHECKPOINTS).toEqual(reference.alertCheckpoints.expected));
});

/** The count at which equal traffic to two versions raises the alert, within 50,000 traces each. */
function alarmAt(oldRate, newRate, random) {
  const gap = (rate) => Math.ceil(Math.log(1 - random()) / Math.log(1 - rate));
  const sides = [oldRate, newRate].map((rate) => ({ rate, events: 0, nextAt: gap(rate) }));
  for (const total of CHECKPOINTS.filter((count) => count <= 50_000)) {
    for (const side of sides) for (; side.nextAt <= total; side.nextAt += gap(side.rate)) side.events++;
    if (testCheckpoint(...sides.map(({ events }) => ({ events, total }))).worse) return total;
  }
  return Infinity;
}

test('checkpoints raise few false alarms, and find a doubled rate early', async ({ annotate }) => {
  const random = seededRandom(5);
  const trials = (count, rate) => Array.from({ length: count }, () => alarmAt(0.02, rate, random));
  const median = (rate) => trials(301, rate).sort((a, b) => a - b)[150];
  const found = {
    falseAlarms: trials(1000, 0.02).filter(Number.isFinite).length / 1000,
    at3: median(0.03),
    at4: median(0.04),
  };
  await annotate(JSON.stringify(found));
  expect(found.falseAlarms).toBeGreaterThan(0.005);
  expect(found.falseAlarms).toBeLessThan(0.04);
  expect(found.at3).toBeLessThanOrEqual(6500);
  expect(found.at4).toBeLessThanOrEqual(1950);
});

test('a steady failure rate raises no alert in a day of polls, and a rise does', () => {
  const random = seededRandom(6);
  const outcomes = (length, rate) => Array.from({ length }, () => random() < rate);
  for (const rate of [0.002, 0.05, 0.4]) {
    const day = outcomes(6000 + 1440 * 10, rate);
    const polls = Array.from({ length: 1440 }, (_, poll) => findRise(day.slice(poll * 10, poll * 10 + 6000), 3000));
    expect(polls.filter(Boolean)).toEqual([]);
  }
  const usual = outcomes(5000, 0.02);
  expect(findRise([...outcomes(10, 1), ...usual], 3000).latest).toEqual({ events: 10, total: 10 });
  expect(findRise([...outcomes(1000, 0.06), ...usual], 3000).latest.total).toBe(1000);
  expect(findRise([...outcomes(10, 1), ...usual], 9)).toBeUndefined();
  expect(findRise([...outcomes(4, 1), ...outcomes(5000, 0)], 3000)).toBeUndefined();
});

test('intervals of a mean and of a quantile agree with the tables', () => {
  expect(meanInterval(10, 100, Math.sqrt(10)).upper).toBeCloseTo(102.262, 2);
  expect(meanInterval(9, 100, 1)).toBeNull();
  expect(quantileRanks(100, 0.5)).toEqual([40, 61]);
  expect(quantileRanks(40, 0.95)).toBeNull();
});

test("Slack's text is cut to its limit between escapes", () => {
  const { blocks } = JSON.parse(bodyOf('slack', { project: { name: 'p' }, message: '&'.repeat(900), url: null }));
  expect(blocks).toEqual([{ type: 'section', text: expect.objectContaining({ text: `p: ${'&amp;'.repeat(599)}…` }) }]);
});
