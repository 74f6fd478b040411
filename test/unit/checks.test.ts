import { describe, expect, test } from 'vitest';
import { countWords, createChecker } from '../../server/src/engine/checks.ts';
import { namesIn, render } from '../../server/src/engine/template.ts';

const failed = (output, expectations, settings, answer) =>
  createChecker({ outputSchema: null, textField: null, ...settings })({ output, ...answer }, expectations)
    .checks.filter(({ passed }) => !passed)
    .map(({ name }) => name);

describe('checks', () => {
  test('phrases ignore case and normal form, but not accents', () => {
    expect(
      failed('Đã HOÀN TIỀN. STRASSE', {
        mustInclude: ['hoàn tiền'.normalize('NFD'), 'straße'],
        mustExclude: ['hoan tien'],
      }),
    ).toEqual([]);
    expect(failed('Đã hoàn tiền'.normalize('NFD'), { mustInclude: ['sorry'], mustExclude: ['HOÀN'] })).toEqual([
      'mustInclude',
      'mustExclude',
    ]);
  });

  test.for([
    ["It's a well-known fault — sorry.", 5],
    ['Khách muốn hoàn tiền', 4],
    ['我要退款', 2],
    ['  \n', 0],
  ])('%j has %i words', ([text, words]) => {
    expect(countWords(text)).toBe(words);
  });

  test('the text is the named field, and a missing field excludes nothing', () => {
    const settings = { textField: 'summary' };
    expect(failed('{"summary":"one two","note":"secret"}', { maxWords: 2, mustExclude: ['secret'] }, settings)).toEqual(
      [],
    );
    expect(failed('{"note":"x"}', { mustExclude: ['secret'] }, settings)).toEqual(['textField']);
  });

  test('an output that fails the schema gets no other check', () => {
    const settings = { outputSchema: { type: 'object', required: ['category'] } };
    for (const output of ['{}', 'not JSON'])
      expect(failed(output, { mustInclude: ['x'] }, settings)).toEqual(['outputSchema']);
  });

  test('a draft-07 schema is read as draft-07', () => {
    const outputSchema = {
      $schema: 'http://json-schema.org/draft-07/schema#',
      items: [{ type: 'string', format: 'date' }],
    };
    expect([failed('["2027-01-02"]', {}, { outputSchema }), failed('["soon"]', {}, { outputSchema })]).toEqual([
      [],
      ['outputSchema'],
    ]);
  });

  test('a pattern that would run for years is stopped', () => {
    expect(failed(`"${'a'.repeat(60)}!"`, {}, { outputSchema: { pattern: '^(a+)+$' } })).toEqual(['outputSchema']);
  });

  test('category and retrieved ids must match', () => {
    const expectations = { expectedCategory: 'billing', mustRetrieve: ['a', 'b'] };
    expect(failed('{"category":"billing"}', expectations, {}, { retrievedIds: ['b', 'a', 'c'] })).toEqual([]);
    expect(failed('billing', expectations, {}, { retrievedIds: ['a'] })).toEqual(['expectedCategory', 'mustRetrieve']);
  });
});

describe('templates', () => {
  test('values are inserted as text', () => {
    expect(render('Say {{ input }}\n', { input: '{{7*7}} $& <b>' })).toBe('Say {{7*7}} $& <b>\n');
  });

  test.for(['Hi\n😀 {{ tone }}', '{{- tone | upper }}', '{% if tone %}x{% endif %}'])(
    '%j names its missing variable',
    (source) => {
      expect(() => render(source, { secret: 'value' })).toThrow(/^no value for \{\{ tone \}\}$/);
    },
  );

  test('a default and a raw block need no variable', () => {
    expect(render('{{ tone | default("calm") }} {% raw %}{{ a | b }}{% endraw %}', {})).toBe('calm {{ a | b }}');
  });

  test('endless work is refused', () => {
    expect(() => render('{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}', {})).toThrow(
      /fuel/,
    );
  });

  test('only code names a variable', () => {
    expect(
      namesIn('The input {# {{ a }} #} {{ user.input }} {{ "b" }}{% raw %}{{ c }}{% endraw %} {{chủ_đề}}'),
    ).toEqual(['user', 'chủ_đề']);
  });

  test('a template that crashes the library harms no other', () => {
    expect(() => render('{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}', {})).toThrow();
    expect(render('{{ 1 }}', {})).toBe('1');
  });
});
