import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DETECTORS } from '../../server/src/ingest/redaction/detectors.ts';
import { Redactor } from '../../server/src/ingest/redaction/redactor.ts';
import { plainlySpelled } from '../../server/src/ingest/redaction/spelling.ts';

const letters = (count) => 'AbcDefGhij'.repeat(4).slice(0, count);
// As short and as plain as each pattern allows, since that is where a gate would slip.
const EXAMPLES = [
  `-----BEGIN ${'PRIVATE'} KEY-----\nab`,
  ...['cookie: a=b', 'cookie=a=', 'a://b:c@', 'Authorization: Bot abcdEfgh', `token\\\\\\"   :${letters(20)}1`],
  ...['sk-', 'hf_', 'AIza', 'Bearer ', 'bearer '].map((prefix) => prefix + letters(20)),
  ...['SG.', 'ya29.'].map((prefix) => prefix + Array(4).fill(letters(8)).join('.')),
  ...['AKIA', 'ASIA'].map((prefix) => prefix + letters(16).toUpperCase()),
  ...['?key=', '&sig=', '-signature='].map((prefix) => `${prefix}${letters(20)}1`),
  `eyJ${letters(8)}.eyJ${letters(8)}.`,
  ...['a@b.co', 'a%40b.co', 'NO93 8601 1117 947', '4222222222222', '4111 1111 1111 1111', '4111.1111.1111.1111'],
  ...['+6834002', '%2B14155550147', '%2b14155550147', '(212)555 0147', '212.555.0147', 'tel 0(9)1-2.3 4567'],
  ...['secret="abcd"', "api_key:'abcd'", 'passwd=abcde1', 'password is "abcd"', 'mật khẩu là abC!d', '密码是abCd'],
  ...['my password is tulips', 'cvv 123', 'pin:1234', '[card:abcdefghijkl] 12/28 123'],
];
const CHANGES = [
  (character) => character.toUpperCase(),
  (character) => character.toLowerCase(),
  (character) => character.replace(/[!-~]/, (ascii) => String.fromCharCode(ascii.charCodeAt(0) + 0xfee0)),
  (character) => character.replace(/\d/, (digit) => String.fromCharCode(0x660 + Number(digit))).replace(' ', '\u00a0'),
  (character) => character.repeat(2),
  () => '',
  ...[...' -._"\n7q'].map((added) => (character) => character + added),
];

/** An example with a few characters changed, or all of them. */
const nearMiss = fc
  .tuple(
    fc.constantFrom(...EXAMPLES),
    fc.array(fc.tuple(fc.option(fc.nat(), { freq: 4 }), fc.constantFrom(...CHANGES)), { maxLength: 3 }),
  )
  .map(([example, changes]) =>
    changes.reduce(
      (text, [place, change]) =>
        [...text].map((one, i) => (place === null || i === place % text.length ? change(one) : one)).join(''),
      example,
    ),
  );
const holds = (check) => fc.assert(fc.property(nearMiss, check), { seed: 1, numRuns: 5000 });
const newRedactor = () => new Redactor(Buffer.from('one project'));

test("a detector's signs and hint let through whatever its pattern matches", () => {
  const matched = new Set();
  holds((text) => {
    const scanned = plainlySpelled(text);
    const matching = DETECTORS.filter(({ pattern }) => scanned.search(pattern) >= 0);
    for (const detector of matching) matched.add(detector);
    return matching.every(
      ({ signs = [''], hint = /^/ }) => signs.some((sign) => scanned.includes(sign)) && hint.test(scanned),
    );
  });
  expect(
    DETECTORS.filter((detector) => !matched.has(detector)),
    'Give each an example',
  ).toEqual([]);
});

test('a short text loses what it would in a long one, however often it is seen', () => {
  const redactor = newRedactor();
  const before = '\n'.repeat(300);
  holds((text) => {
    const expected = redactor.text(before + text);
    return [1, 2].every(() => before + redactor.text(text) === expected);
  });
});

test('a text that was harmless is a secret under a telling key, in JSON of any layout', () => {
  const redactor = newRedactor();
  expect(redactor.text('tulips')).toBe('tulips');
  expect(redactor.value({ password: 'tulips' }).password).toMatch(/^\[secret:/);
  for (const json of ['{"secret":\n  "tulips"}', '{"api_key"    :    "tulips"}', '{"secret": [ "tulips" ]}'])
    expect(redactor.text(json)).not.toContain('tulips');
});
