import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson, parseJson, stringifyJson } from '../../server/src/lib/json.ts';

test.for([
  '9007199254740993',
  '{"order":9007199254740993,"note":"9007199254740993 \\" 12345678901234567890"}',
  '[-123456789012345678901234567890,0.1000000000000000055511151231257827,1e999,1e-999]',
  '{"__proto__":{"a":1},"n":18446744073709551615}',
  '"\\\\u0000 is an escape written out"',
])('%s reads back as it was sent', (json) => {
  expect(stringifyJson(parseJson(json))).toBe(json);
});

test('a long number that a double holds stays a number', () => {
  expect(parseJson('[812.3456789012345,1767225600000000,1.5e300]')).toEqual([
    812.3456789012345, 1767225600000000, 1.5e300,
  ]);
});

test('NUL and half a pair become visible, in keys too, and whole pairs stay', () => {
  expect(parseJson('{"k\\u0000":"a\\u0000b \\uD83D \\ude00 \\ud83d\\ude00"}')).toEqual({
    'k␀': 'a␀b \ufffd \ufffd 😀',
  });
});

test('any ordinary JSON parses as JSON.parse has it, with a long integer beside it', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const json = `[${JSON.stringify(value)},9007199254740993]`;
      expect(stringifyJson(parseJson(json))).toBe(json);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('canonical text ignores the order of keys, and tells long integers apart', () => {
  expect(canonicalJson(parseJson('{"b":{"y":1,"x":2},"a":9007199254740993}'))).toBe(
    '{"a":9007199254740993,"b":{"x":2,"y":1}}',
  );
});
