import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedCharRatio } from '../src/index.ts';
import { connect } from './support/backend.ts';

/** The textbook recurrence, with no shortcut. */
function plainRatio(before: string, after: string): number {
  const [a, b] = [[...before.normalize()], [...after.normalize()]];
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  a.forEach((char, i) => {
    const next = [i + 1];
    b.forEach((other, j) => next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(char !== other))));
    row = next;
  });
  return row[b.length] / Math.max(a.length, b.length, 1);
}

function prose(length: number, seed: number): string {
  const words = 'the your order refund card was sent on Monday and will arrive soon thẻ của tôi 退款 😀'.split(' ');
  let text = '';
  while (text.length < length) text += `${words[(seed = (seed * 48271) % 2147483647) % words.length]} `;
  return text;
}

test.each([
  ['', '', 0],
  ['', 'new', 1],
  ['kitten', 'sitting', 3 / 7],
  ['Thanks', 'Oh, Thanks', 4 / 10],
  ['a😀', 'a😁', 1 / 2],
  ['Thẻ'.normalize('NFD'), 'Thẻ', 0],
])('the edit from %j to %j changes %d of the text', (before, after, ratio) => {
  expect(changedCharRatio(before, after)).toBe(ratio);
});

test('the ratio is the Levenshtein distance over the longer length, in code points', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '😀', '😁', '🈀', '\u0301', '\ud83d', '\ude00') });
  fc.assert(
    fc.property(text, text, (a, b) => changedCharRatio(a, b) === plainRatio(a, b)),
    { numRuns: 20_000 },
  );
});

const LONG = prose(6000, 1);

test.each([
  ['a new opening and ending', `${prose(900, 2)}${LONG} Bye`],
  ['scattered changes', LONG.replaceAll('Monday', 'Friday')],
  ['a moved passage', LONG.slice(0, 10) + LONG.slice(1000) + LONG.slice(10, 1000)],
  ['a rewrite', prose(6000, 3)],
])('past the exact range, %s is measured closely and never understated', (_name, after) => {
  const excess = changedCharRatio(LONG, after) - plainRatio(LONG, after);
  expect(excess).toBeGreaterThanOrEqual(0);
  expect(excess).toBeLessThan(0.02);
});

test('texts of a million characters, which the plain table would take an hour for, are measured', () => {
  const before = prose(1e6, 1);
  const inserted = prose(10_000, 2);
  const after = `#${before.slice(0, 300_000)}${inserted}${before.slice(300_000)}#`;

  expect(changedCharRatio(before, after)).toBeCloseTo(inserted.length / after.length, 3);
  expect(changedCharRatio('a'.repeat(1e6), 'b'.repeat(1e6))).toBe(1);
  expect(changedCharRatio('a'.repeat(1e6), 'b'.repeat(100))).toBe(1);
});

test('each helper sends its event, and a bad argument is reported and not thrown', async () => {
  const { goldtrace, backend } = await connect();
  const answer = goldtrace.feedbackOn('t', { userId: 'u' });
  answer.thumb('down', 'Wrong day');
  answer.edited('Monday', 'Sunday');
  answer.regenerated();
  answer.copied();
  answer.abandoned();
  answer.score('solved', false);
  answer.edited(null as never, 'Sunday');

  expect(await goldtrace.flush()).toMatchObject({ delivered: 6, dropped: 1 });
  expect(backend.feedback).toMatchObject([
    { traceId: 't', userId: 'u', kind: 'thumb', value: 'down', comment: 'Wrong day' },
    { kind: 'edited', changedCharRatio: 2 / 6, editedOutput: 'Sunday' },
    ...['regenerated', 'copied', 'abandoned'].map((kind) => ({ kind })),
    { kind: 'score', name: 'solved', value: false },
  ]);
});
