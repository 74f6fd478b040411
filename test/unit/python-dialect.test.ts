import { describe, expect, test } from 'vitest';
import { findJson, parsePythonJson, pythonJson, readPythonJsonLines } from '../../server/src/formats/python/json.ts';
import { pythonRegex } from '../../server/src/formats/python/regex.ts';
import { compileTemplate, renderTemplate } from '../../server/src/formats/python/template.ts';
import { pythonRepr } from '../../server/src/formats/python/values.ts';
import { readPythonYaml } from '../../server/src/formats/python/yaml.ts';

// Every expected value here is what Python 3.11 gives, with PyYAML 6.0 and Jinja2 3.1.

const yaml = (text) => pythonRepr(readPythonYaml(text).value);
const thrownBy = (work) => {
  try {
    work();
  } catch (error) {
    return error;
  }
};

describe('YAML', () => {
  test.each([
    ['[yes, No, on, OFF, y, n, ~, null]', "[True, False, True, False, 'y', 'n', None, None]"],
    ['[010, 0x1F, 1_000, 08, 0o10, 12:30, -0b11]', "[8, 31, 1000, '08', '0o10', 750, -3]"],
    [
      '[1e3, 1.0e3, 1.0e+3, 4.0, 4.50, 0.00001, 1.0e+16, -.inf]',
      "['1e3', '1.0e3', 1000.0, 4.0, 4.5, 1e-05, 1e+16, -inf]",
    ],
    ['[123456789012345678901, "4", !!str 4, !!float 4]', "[123456789012345678901, '4', '4', 4.0]"],
    [`["it's", 'say "hi"', "a\\tb\\u00a0"]`, `["it's", 'say "hi"', 'a\\tb\\xa0']`],
    ['a: 1\nb: 2\na: 3', "{'a': 3, 'b': 2}"],
    ['2: a\n1: b', "{2: 'a', 1: 'b'}"],
    ['- &a {p: 1}\n- &b {p: 2, q: 2}\n- {<<: [*a, *b], q: 3}', "[{'p': 1}, {'p': 2, 'q': 2}, {'p': 1, 'q': 3}]"],
    ['\ufeffa: |\r\n  x\r\n  y\r\n', "{'a': 'x\\ny\\n'}"],
    ['a: |\n  the file ends here', "{'a': 'the file ends here'}"],
    ['a:\n  b: {\n"pasted": [1,\n2]\n}\nc: "x\ny"', "{'a': {'b': {'pasted': [1, 2]}}, 'c': 'x y'}"],
  ])('%j', (text, printed) => expect(yaml(text)).toBe(printed));

  test('a date or a time is the text that Python prints', () => {
    expect(readPythonYaml('[2026-01-02, 2026-01-02T10:00:00Z]').value).toEqual([
      '2026-01-02',
      '2026-01-02 10:00:00+00:00',
    ]);
  });

  test('a path has a line, also through a merge', () => {
    const { lineOf } = readPythonYaml('base: &b\n  x: 1\nlist:\n  - first\n  - <<: *b\n    y: 2\n');
    const paths = [['list', 0], ['list', 1, 'y'], ['list', 1, 'x'], ['list', 1, 'absent'], []];
    expect(paths.map(lineOf)).toEqual([4, 6, 2, 5, 1]);
  });

  test.each([
    ['a: 1\nb: c: d', 2],
    ['a: 1\nb: *nowhere', 2],
    ['a: 1\n\nb: {{ name }}', 3],
    ['a: 1\nb: !important thing', 2],
    ['a: 1\n---\nb: 2', 2],
    ['a: 1\nb: "open\nc: 2', 2],
  ])('%j is refused at line %i', (text, line) => {
    expect(thrownBy(() => readPythonYaml(text))).toMatchObject({ name: 'ParseError', line });
  });

  test('aliases cannot blow a file up', () => {
    const levels = Array.from({ length: 40 }, (_, level) => `- &a${level + 1} [*a${level}, *a${level}]`);
    expect(() => readPythonYaml(['- &a0 x', ...levels].join('\n'))).toThrow('32 MiB');
  });
});

describe('JSON', () => {
  test('keeps floats, long integers and the order of keys, and writes them back', () => {
    const text = '{"b": [4.0, 4, 1e+16, 12345678901234567890, NaN], "10": "\\u00e9", "2": null}';
    expect(pythonJson(parsePythonJson(text))).toBe(text);
    expect(pythonRepr(parsePythonJson(text))).toBe(
      "{'b': [4.0, 4, 1e+16, 12345678901234567890, nan], '10': 'é', '2': None}",
    );
  });

  test('lines are numbered, blank ones too', () => {
    expect([...readPythonJsonLines('{"a": 1}\r\n\n[2]\n')].map(({ line }) => line)).toEqual([1, 3]);
    expect(thrownBy(() => [...readPythonJsonLines('1\n\n{"a": 1,}')])).toMatchObject({ line: 3 });
  });

  test('a whole value is found inside broken ones', () => {
    expect(findJson('[[{"a": [[2], 3, oops')).toEqual({ value: [2] });
  });

  test('a megabyte of brackets is no JSON, and no crash', () => {
    expect(findJson('['.repeat(2 ** 20))).toEqual({ problem: 'it nests too deeply' });
  });
});

describe('regexes', () => {
  test.each([
    ['^yes$', ['yes', 'yes\n'], ['yes\n\n', 'no\nyes']],
    [String.raw`\Ayes\Z`, ['yes'], ['yes\n']],
    ['(?m)^b$', ['a\nb\nc'], ['a\rb']],
    ['(?is)A.B', ['a\nb'], ['ab']],
    ['a.b', ['a\rb', 'a😀b'], ['a\nb']],
    ['(?x) a [ ] b  # a comment', ['a b'], ['ab']],
    [String.raw`(?P<word>\w+) (?P=word)`, ['né né'], ['a b']],
    [String.raw`\bcaf\b`, ['caf!'], ['café']],
    [String.raw`^\d$`, ['٣'], ['x']],
    [String.raw`(?a)^\d$`, ['3'], ['٣']],
    [String.raw`^[^\W\d]+$`, ['é_'], ['é1', '-']],
    ['(?i:a)b', ['Ab'], ['AB']],
    [String.raw`^a{,2}{b}\-\"[]]$`, ['aa{b}-"]'], ['aaa{b}-"]']],
    [String.raw`(?>a+)a|(b)++\1c`, [], ['aaa', 'bbc']],
    ['(?<!un)happy(?!ish)', ['so happy'], ['unhappy', 'happyish']],
  ])('%s', (pattern, matched, unmatched) => {
    const regex = pythonRegex(pattern);
    expect([...matched, ...unmatched].filter((text) => regex.test(text))).toEqual(matched);
  });

  test.each(['(a', 'a)', '[a', '*a', 'a**', '[b-a]', '\\q', '\\1', 'a(?i)', '(?<n>a)', 'a{2,1}', 'a\\'])(
    '%s is refused',
    (pattern) => expect(() => pythonRegex(pattern)).toThrow(SyntaxError),
  );
});

describe('templates', () => {
  const variables = parsePythonJson(`{
    "text": "<é> {{ n }}", "n": 4, "f": 4.0, "yes": true, "nothing": null, "empty": [],
    "list": ["x", 1.0, null], "dict": {"z": 1.0, "a": true}, "rows": [{"name": "b"}, {"name": "a"}]
  }`);

  test.each([
    ['{{ text }} {{n}} {{ f }} {{ yes }} {{ nothing }}\n', '<é> {{ n }} 4 4.0 True None\n'],
    ['{{ list }} {{ dict }} {{ dict.z }}', "['x', 1.0, None] {'z': 1.0, 'a': True} 1.0"],
    [
      '{# the library #}{{ text }} {{ list }} {{ dict }} {{ n / 2 }}\n',
      "<é> {{ n }} ['x', 1.0, None] {'z': 1.0, 'a': True} 2.0\n",
    ],
    ['{% if yes %}\na\n{% endif %}\n{% if empty %}b{% endif %}', '\na\n\n'],
    ['{% for k, v in dict.items() %}{{ k }}={{ v }}{{ ", " if not loop.last }}{% endfor %}', 'z=1.0, a=True'],
    ['{% for k in dict %}{{ k }}{% endfor %} {{ dict.get("k", 0) }}', 'za 0'],
    ['{{ dict | tojson }} {{ text | tojson }}', '{"a": true, "z": 1.0} "\\u003c\\u00e9\\u003e {{ n }}"'],
    ['{{ list | join("/") }} {{ yes ~ f }} {{ rows | map(attribute="name") | sort | join }}', 'x/1.0/None True4.0 ab'],
    ['{{ absent | default(f) }} {{ n | default(absent) }} {{ absent is defined }}', '4.0 4 False'],
    ['{{ 2.5 | round }} {{ "%.1f%%" % 2.25 }} {{ "4.7" | int }} {{ 1 < n < 3 }}', '2.0 2.2% 4 False'],
    ['{{ "one two three four" | truncate(12) | title }} {{ " a " | trim }}', 'One Two... a'],
    [
      '{% macro m(a) %}{{ a }}{{ f }}{% endmacro %}{{ m(yes) }} {{- "}}" }}{% raw %}{{ x }}{% endraw %}',
      'True4.0}}{{ x }}',
    ],
  ])('%j', (source, rendered) => expect(renderTemplate(source, variables)).toBe(rendered));

  test.each([
    '{{ absent }}',
    '{{ dict.absent }}',
    '{{ absent | upper }}',
    '{{ absent == 1 }}',
    '{{ "a" ~ absent }}',
    '{% if absent %}{% endif %}',
    '{% for x in absent %}{% endfor %}',
    '{{ rows | map(attribute="absent") | join }}',
  ])('%s names what is undefined', (source) => {
    expect(() => renderTemplate(source, variables)).toThrow(/^no value for \{\{ (dict\.)?absent \}\}$/);
  });

  test.each(['{{ "5" > 1 }}', '{{ 1 / 0 }}', '{{ n | join }}', '{% include "/etc/hostname" %}', '{{ n'])(
    '%s is an error',
    (source) => expect(thrownBy(() => renderTemplate(source, variables))?.name).toBe('TemplateError'),
  );

  test("nothing of JavaScript's can be reached", () => {
    for (const source of ['{{ constructor }}', '{{ dict.constructor }}', '{{ text.constructor | string }}'])
      expect(() => renderTemplate(source, variables)).toThrow('no value for');
  });

  test('an endless template is stopped, and others still render', () => {
    const endless = compileTemplate('{% for a in range(99999) %}{{ range(99999) | sort | length }}{% endfor %}');
    expect(() => endless({})).toThrow('timed out');
    expect(renderTemplate('{{ n + 1 }}', variables)).toBe('5');
  });
});
