import fc from 'fast-check';
import { expect, test } from 'vitest';
import { casesInPrompt } from '../../server/src/engine/contamination.ts';
import { revealable } from '../../server/src/releases/seal.ts';

const TICKET = 'My card was charged twice on Monday, and nobody answers the phone.';
const LONG = Array.from({ length: 80 }, (_, i) => `detail${i}`).join(' ');
const found = (prompt, ...inputs) =>
  casesInPrompt(
    [prompt],
    inputs.map((input, id) => ({ id, input })),
  ).map(({ id }) => id);

test.for([
  ['in other case and spacing', `Example:\n"${TICKET.toUpperCase().replace(', ', '\n')}"`, TICKET],
  ['as the longest variable', `Example: ${TICKET}`, { plan: 'Pro', ticket: TICKET }],
  [
    'as a turn of a conversation',
    `Example: ${TICKET}`,
    [
      { role: 'user', content: TICKET },
      { role: 'user', content: 'Hello?' },
    ],
  ],
  ['as an excerpt', `Example: ${LONG.slice(200, 480)}`, LONG],
  [
    'in a script without spaces',
    '例如：我的银行卡星期一被扣了两次钱，请退款。',
    '我的银行卡星期一被扣了两次钱，请退款',
  ],
])('a case is found in a prompt %s', ([, prompt, input]) => {
  expect(found(prompt, 'Something else entirely, of some length too.', input)).toEqual([1]);
});

test('a short phrase, a shared preamble and a long prompt that merely resembles a case are not its text', () => {
  expect(found('If they say "I want a refund", apologise at once.', 'I want a refund')).toEqual([]);
  expect(found(LONG, ...['a', 'b', 'c'].map((own) => `${LONG} ${own}`))).toEqual([]);
  expect(found('Cards are sometimes charged twice on Monday. Answer the phone.', TICKET)).toEqual([]);
});

test('no shown group of held-out cases is within a few cases of nothing, of the whole, or of another', () => {
  const all = Array.from({ length: 40 }, (_, i) => i);
  const group = fc.tuple(fc.nat(40), fc.nat(40)).map(([from, to]) => all.slice(Math.min(from, to), Math.max(from, to)));
  fc.assert(
    fc.property(fc.array(group), (groups) => {
      const shown = [
        [],
        all,
        ...revealable(
          groups.map((items) => ['tag', items]),
          all,
        ).map(([, items]) => items),
      ];
      const apart = (a, b) => all.filter((item) => a.includes(item) !== b.includes(item)).length;
      return shown.every((a) => shown.every((b) => apart(a, b) === 0 || apart(a, b) >= 10));
    }),
    { seed: 4 },
  );
  expect(
    revealable(
      [
        ['a', all.slice(0, 15)],
        ['b', all.slice(15)],
      ],
      all,
    ),
  ).toHaveLength(2);
});
