import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { parsePythonJson, pythonJson } from '../../server/src/formats/python/json.ts';
import { pythonRegex } from '../../server/src/formats/python/regex.ts';
import { compileTemplate, TemplateError } from '../../server/src/formats/python/template.ts';
import { ParseError, plainValue } from '../../server/src/formats/python/values.ts';
import { readPythonYaml } from '../../server/src/formats/python/yaml.ts';
import { readRecords } from '../../server/src/formats/read.ts';
import { amongNames } from '../../server/src/formats/records.ts';
import { csvLines } from '../../server/src/lib/csv.ts';
import { AppError } from '../../server/src/lib/errors.ts';
import { holdsMoreValuesThan, parseJson, stringifyJson } from '../../server/src/lib/json.ts';

const RUNS = Number(process.env.TEST_FUZZ_RUNS ?? 1000);
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: RUNS });

/** Random characters would rarely get past the first token. */
const madeOf = (...tokens) =>
  fc.array(fc.constantFrom(...tokens), { maxLength: 14, size: 'max' }).map((chosen) => chosen.join(''));
const spaced = (text) => text.split(' ');

/** The result, or undefined after an error of the expected kind. Any other fails the test. */
function unlessRefused(Refusal, read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

const read = (form, content) =>
  readRecords([{ name: form === 'folder' ? 'a.zip' : 'a', bytes: Buffer.from(content) }], form, {
    listKey: 'cases',
    isColumn: amongNames(['id', 'input']),
  });

const JSON_TEXT = madeOf(...spaced('{ } [ ] , : "a" "cases" " \\ \\" 1 -0 1.5e3 9007199254740993 null true \n'), ' ');
const YAML_TEXT = madeOf(
  ...spaced('a cases [ ] { } , " \' &x *x <<: | > ? !!int !!binary !x # --- 007 1:30 .nan ~ 2027-13-45 0x \t \n \n'),
  ...[': ', '- ', '  ', ' '],
);

test.for([
  ['csv', madeOf(...spaced('id input a , , ; \t | " "" \n \n \r \ufeff \' = (JSON) {'), ' ')],
  ['json', JSON_TEXT],
  ['jsonl', JSON_TEXT],
  ['yaml', YAML_TEXT],
])('any text as %s gives records, problems or a refusal', ([form, texts]) =>
  holds(texts, (text) => {
    const records = unlessRefused(AppError, () => read(form, text))?.records ?? [];
    for (const { fields } of records) expect(JSON.parse(stringifyJson(fields))).toBeTypeOf('object');
  }),
);

test('a zip with any byte changed is read or refused', () => {
  const whole = zipSync(
    { 'a.json': Buffer.from('{"input":"one one one"}'), 'b.json': Buffer.from('{}') },
    { mtime: 1e12 },
  );
  holds(fc.nat(whole.length - 1), fc.nat(255), (place, byte) => {
    const found = unlessRefused(AppError, () => read('folder', whole.with(place, byte)));
    if (found) expect(found.records.length + found.problems.length + found.notes.length).toBeGreaterThan(0);
  });
});

test('a table reads back, whether we wrote it or a spreadsheet did', () => {
  const cell = madeOf(...spaced('a 0 7 é , ; | \t " \n \' = -'), ' ').filter(Boolean);
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 });
  holds(rows, fc.constantFrom(',', ';', '\t'), (given, delimiter) => {
    const cellsIn = (text) => read('csv', text).records.map(({ fields }) => [fields.id, fields.input]);
    expect(cellsIn(csvLines([['id', 'input'], ...given], { first: true }))).toEqual(given);
    const unguardable = given.map((row) => row.map((text) => `x${text}x`));
    expect(cellsIn(stringify([['id', 'input'], ...unguardable], { delimiter }))).toEqual(unguardable);
  });
});

test('both JSON readers take and refuse what JSON.parse does', () =>
  holds(JSON_TEXT, (text) => {
    const isJson = (parse) => unlessRefused(SyntaxError, () => parse(text)) !== undefined;
    expect([isJson(parseJson), isJson(parsePythonJson)]).toEqual([isJson(JSON.parse), isJson(JSON.parse)]);
  }));

test('a number keeps its value, however many digits it has', () =>
  holds(fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }), fc.string(), (number, text) => {
    const json = `{"text":${JSON.stringify(text)},"n":[${number}]}`;
    expect(stringifyJson(parseJson(json))).toBe(json);
  }));

test('values are counted whatever their strings hold', () =>
  holds(fc.array(madeOf('"', '\\', ',', '[', '{', 'a'), { minLength: 1 }), (texts) => {
    const counts = [texts.length, texts.length + 1].map((limit) => holdsMoreValuesThan(JSON.stringify(texts), limit));
    expect(counts).toEqual([true, false]);
  }));

test("Python's JSON reads back as it was written", () =>
  holds(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
    const json = JSON.stringify(value);
    expect(JSON.stringify(plainValue(parsePythonJson(pythonJson(parsePythonJson(json)))))).toBe(json);
  }));

test("any text as Python's YAML gives a value, or a fault with its line", () =>
  holds(YAML_TEXT, (text) => {
    const file = unlessRefused(ParseError, () => readPythonYaml(text));
    if (file) expect(file.lineOf(['a', 0])).toBeGreaterThan(0);
  }));

test("any text as Python's regex is refused, or agrees with JavaScript where both mean the same", () => {
  holds(
    madeOf(...spaced('a ( ) (? (?P<n> (?P=n) (?i) (?i: (?> [ ] ^ $ - \\ \\1 \\W \\U99999999 * + ? {2,1} |')),
    (pattern) => {
      expect(unlessRefused(SyntaxError, () => pythonRegex(pattern)) ?? /refused/).toBeInstanceOf(RegExp);
    },
  );
  holds(
    madeOf(...spaced('a b a* b+ (a|b) (ab)? [^a] \\d \\b . ^ $ | a{1,2}')),
    madeOf('a', 'b', '1', ' '),
    (pattern, text) => {
      expect(text.search(pythonRegex(pattern))).toBe(text.search(new RegExp(pattern)));
    },
  );
});

test('any template gives text or a TemplateError', () => {
  const code = madeOf(
    ...spaced("a b none 1 0 's' ' ( ) [ ] { } . , : | ~ + * / % |tojson |join |round |indent |length .items()"),
    ...[' if ', ' else ', ' in ', ' '],
  );
  const around = fc.constantFrom(
    ['{{ ', ' }}'],
    ['{% if ', ' %}x{% endif %}'],
    ['{% for x in ', ' %}{{ x }}{% endfor %}'],
  );
  holds(code, around, (inner, [open, close]) => {
    const text = unlessRefused(TemplateError, () => compileTemplate(open + inner + close)({ a: { k: [1.5] }, b: 'é' }));
    expect(text ?? '').toBeTypeOf('string');
  });
});
