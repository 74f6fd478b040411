import { messageOf } from '../lib/errors.ts';
import { fold, plural, truncate } from '../lib/text.ts';
import { compileOutputSchema, type SchemaCheck } from './output-schema.ts';
import type { CheckResult, Expectations, SuiteSettings } from './schemas.ts';
import type { Answer } from './types.ts';

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const wordSegmenter = new Intl.Segmenter('en', { granularity: 'word' });

export interface Checked {
  checks: CheckResult[];
  /** False when the answer is malformed. It then gets no other check and no judge. */
  wellFormed: boolean;
  /** Why the schema could not be checked. Its check is listed as failed, but the answer may be sound. */
  undecided?: string;
}

export type Checker = (answer: Pick<Answer, 'output' | 'fault' | 'retrievedIds'>, expect: Expectations) => Checked;

/** Spaces part words, so "well-known" is one. Scripts without spaces are split by dictionary. */
export function countWords(text: string): number {
  let words = 0;
  // The segmenter's time grows with the square of a run's length, hence the bound.
  for (const [run] of text.matchAll(/\S{1,2000}/gu)) {
    if (!UNSPACED_SCRIPT.test(run)) words += Number(/[\p{L}\p{N}]/u.test(run));
    else for (const { isWordLike } of wordSegmenter.segment(run)) words += Number(isWordLike);
  }
  return words;
}

const result = (name: string, problem: string | undefined | false): CheckResult =>
  problem ? { name, passed: false, detail: problem } : { name, passed: true };

const quoted = (value: unknown): string => truncate(JSON.stringify(value), 200);
const naming = (label: string, items: string[]): string | false =>
  items.length > 0 && `${label} ${items.map(quoted).join(', ')}.`;

function parseOutput(output: string): unknown {
  try {
    return JSON.parse(output);
  } catch {
    return undefined;
  }
}

function fieldOf(value: unknown, field: string): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, field)
    ? Reflect.get(value, field)
    : undefined;
}

function checkForm(value: unknown, checkSchema: SchemaCheck): Checked {
  try {
    const check = result('outputSchema', value === undefined ? 'The output is not JSON.' : checkSchema(value));
    return { checks: [check], wellFormed: check.passed };
  } catch (error) {
    const undecided = `The schema could not be checked: ${messageOf(error)}`;
    return { checks: [result('outputSchema', undecided)], wellFormed: false, undecided };
  }
}

function checkText(text: string, { mustInclude, mustExclude, maxWords }: Expectations): CheckResult[] {
  const folded = fold(text);
  const isPresent = (phrase: string): boolean => folded.includes(fold(phrase));
  const checks: CheckResult[] = [];
  if (mustInclude?.length)
    checks.push(
      result(
        'mustInclude',
        naming(
          'Lacks',
          mustInclude.filter((phrase) => !isPresent(phrase)),
        ),
      ),
    );
  if (mustExclude?.length) checks.push(result('mustExclude', naming('Has', mustExclude.filter(isPresent))));
  if (maxWords !== undefined) {
    const words = countWords(text);
    checks.push(result('maxWords', words > maxWords && `Has ${plural(words, 'word')}, and the limit is ${maxWords}.`));
  }
  return checks;
}

/** The checks that need no model, in their order. */
export function createChecker({ outputSchema, textField }: Pick<SuiteSettings, 'outputSchema' | 'textField'>): Checker {
  const checkSchema = outputSchema && compileOutputSchema(outputSchema);

  return ({ output, fault, retrievedIds }, expect) => {
    if (fault) return { checks: [result('answer', fault)], wellFormed: false };
    const value = checkSchema || textField || expect.expectedCategory !== undefined ? parseOutput(output) : undefined;
    const checks: CheckResult[] = [];

    if (checkSchema) {
      const checked = checkForm(value, checkSchema);
      if (!checked.wellFormed) return checked;
      checks.push(...checked.checks);
    }

    const text = textField ? fieldOf(value, textField) : output;
    const textChecks = checkText(typeof text === 'string' ? text : '', expect);
    // A missing field must not pass as a text that excludes everything.
    if (typeof text === 'string' || !textChecks.length) checks.push(...textChecks);
    else checks.push(result('textField', `The output has no text in the field ${quoted(textField)}.`));

    if (expect.expectedCategory !== undefined) {
      const category = fieldOf(value, 'category');
      const found = category === undefined ? 'The output has no category' : `The category is ${quoted(category)}`;
      checks.push(
        result(
          'expectedCategory',
          category !== expect.expectedCategory && `${found}; expected ${quoted(expect.expectedCategory)}.`,
        ),
      );
    }
    if (expect.mustRetrieve?.length) {
      checks.push(
        result(
          'mustRetrieve',
          naming(
            'Did not retrieve',
            expect.mustRetrieve.filter((id) => !retrievedIds?.includes(id)),
          ),
        ),
      );
    }
    return { checks, wellFormed: true };
  };
}
