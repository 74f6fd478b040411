import type { DevCase, EvalCase, Expectations, Split } from '../api/types.ts';
import { type Json, readJsonField, readObjectField, toJsonField } from '../lib/json.ts';
import { type ExpectationTexts, fromTexts, splitList, toTexts } from './expectations.ts';

type Start = { input: Json } & Pick<DevCase, 'variables'> & Partial<Pick<DevCase, 'expect' | 'tags'>>;

const inputField = (input: Json): string => (typeof input === 'string' ? input : toJsonField(input));

/** The fields of a case while someone writes it, whether from a trace, from another case or from nothing. */
export class CaseForm {
  readonly start: Start;
  input: string;
  inputFormat: 'text' | 'json';
  variables: string;
  expectations: ExpectationTexts;
  tags: string;
  /** Empty leaves the choice to the server. */
  split: Split | '' = $state('');

  constructor(start: Start) {
    this.start = start;
    this.input = $state(inputField(start.input));
    this.inputFormat = $state(typeof (start.input ?? '') === 'string' ? 'text' : 'json');
    this.variables = $state(toJsonField(start.variables));
    this.expectations = $state(toTexts(start.expect ?? {}));
    this.tags = $state(start.tags?.join(', ') ?? '');
  }

  get expect(): Expectations {
    return fromTexts(this.expectations, this.start.expect ?? {});
  }

  /** Holds `input` and `variables` only if they were edited. Throws a message for the user if one is unreadable. */
  read(): Pick<EvalCase, 'expect' | 'tags' | 'split'> & Partial<Pick<EvalCase, 'input' | 'variables'>> {
    const input = this.inputFormat === 'text' ? this.input : readJsonField('The input', this.input);
    if (input === null) throw new Error('A case needs an input.');
    const variables = readObjectField('Variables', this.variables);
    const edited = (value: Json, before: Json): boolean => toJsonField(value) !== toJsonField(before);
    const { tags = [] } = this.start;
    return {
      expect: this.expect,
      tags: this.tags === tags.join(', ') ? tags : splitList(this.tags, ','),
      ...(this.split && { split: this.split }),
      ...(edited(input, this.start.input) && { input }),
      ...(edited(variables, this.start.variables) && { variables }),
    };
  }
}
