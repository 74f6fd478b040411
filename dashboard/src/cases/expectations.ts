import type { Expectations } from '../api/types.ts';

export const EXPECTATION_LABELS: Record<keyof Expectations, string> = {
  mustInclude: 'Must include',
  mustExclude: 'Must not include',
  maxWords: 'Word limit',
  expectedCategory: 'Category',
  mustRetrieve: 'Must retrieve',
  rubric: 'Rubric',
  judges: 'Judges',
};

const CHECK_LABELS: Record<string, string> = {
  ...EXPECTATION_LABELS,
  answer: 'Usable answer',
  outputSchema: 'Output schema',
  textField: 'Text field',
};

export function checkLabel(name: string): string {
  return CHECK_LABELS[name] ?? name.replace(/^judge:(.*)/s, 'Judge “$1”');
}

/** Expectations as a form holds them: all text, with one phrase a line. */
export type ExpectationTexts = Record<keyof Expectations, string>;

export function toTexts(expect: Expectations): ExpectationTexts {
  const text = (name: keyof Expectations): string => [expect[name] ?? []].flat().join('\n');
  return {
    mustInclude: text('mustInclude'),
    mustExclude: text('mustExclude'),
    maxWords: text('maxWords'),
    expectedCategory: text('expectedCategory'),
    mustRetrieve: text('mustRetrieve'),
    rubric: text('rubric'),
    judges: text('judges'),
  };
}

export function splitList(text: string, separator: string): string[] {
  return text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);
}

function readText(name: keyof Expectations, text: string): string | number | string[] {
  if (name === 'maxWords') return Number(text);
  return name === 'expectedCategory' || name === 'rubric' ? text.trim() : splitList(text, '\n');
}

/** A field that was not touched keeps its `original` value, even a phrase with a line break or an outer space. */
export function fromTexts(texts: ExpectationTexts, original: Expectations): Expectations {
  const untouched = toTexts(original);
  return Object.fromEntries(
    (Object.keys(texts) as (keyof Expectations)[])
      .filter((name) => texts[name].trim())
      .map((name) => [name, texts[name] === untouched[name] ? original[name] : readText(name, texts[name])]),
  );
}
