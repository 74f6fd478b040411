import { expect, test } from 'vitest';
import { encodeWithOrigin } from '../src/tracing/otlp.ts';

function readBack(attributes) {
  const bytes = Buffer.from(encodeWithOrigin('{}', attributes, 'scope'));
  return JSON.parse(bytes.toString()).resource.attributes.map(({ value }) => value);
}

test.each(['plain', '"quoted" \\ \\" $& $$', 'two\nlines\0', 'half \ud83d', 'whole 😀 €', '\\'.repeat(301)])(
  'the text %j arrives as it is',
  (text) => expect(readBack({ text })).toEqual([{ stringValue: text }]),
);

test('an attribute follows its value from one span to the next', () => {
  const list = ['a'];
  const seen = [1, 1, '1', 'x'.repeat(300), '1', list].flatMap((value) => readBack({ value }));
  list[0] = 'b';
  expect([...seen, ...readBack({ value: list })]).toEqual([
    ...[{ intValue: 1 }, { intValue: 1 }, { stringValue: '1' }, { stringValue: 'x'.repeat(300) }, { stringValue: '1' }],
    ...['a', 'b'].map((stringValue) => ({ arrayValue: { values: [{ stringValue }] } })),
  ]);
});
