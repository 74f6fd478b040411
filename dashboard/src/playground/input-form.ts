import { asText, isJsonObject, type Json, type JsonObject, readJsonField, toJsonField } from '../lib/json.ts';
import type { PlaygroundSource } from './api.ts';

type Supplied = Pick<PlaygroundSource, 'input' | 'variables'>;

export interface VariableField {
  name: string;
  text: string;
  isJson: boolean;
  /** It is part of an input that is an object, which is how a judge is shown it. */
  ofInput: boolean;
}

/** What the drafts are asked, as its fields hold it. */
export interface InputForm {
  /** The user's message, or a whole conversation as JSON. */
  text: string;
  isJson: boolean;
  variables: VariableField[];
}

const fieldsOf = (values: JsonObject, ofInput: boolean): VariableField[] =>
  Object.entries(values).map(([name, value]) => {
    const isJson = typeof value !== 'string';
    return { name, text: isJson ? toJsonField(value) : asText(value), isJson, ofInput };
  });

export function toInputForm({ input, variables }: Supplied): InputForm {
  const own = isJsonObject(input) ? input : {};
  const others = fieldsOf(variables ?? {}, false).filter(({ name }) => !Object.hasOwn(own, name));
  const text = typeof input === 'string' ? input : isJsonObject(input) ? '' : toJsonField(input);
  return { text, isJson: typeof input !== 'string' && text !== '', variables: [...fieldsOf(own, true), ...others] };
}

/** Throws for a field that cannot be read. */
export function fromInputForm({ text, isJson, variables }: InputForm): Supplied {
  const valuesOf = (fields: VariableField[]): JsonObject =>
    Object.fromEntries(fields.map(({ name, text, isJson }) => [name, isJson ? readJsonField(name, text) : text]));
  const said: Json = isJson ? readJsonField('Conversation', text) : text || null;
  const others = variables.filter(({ ofInput }) => said !== null || !ofInput);
  return {
    input: said ?? valuesOf(variables.filter(({ ofInput }) => ofInput)),
    variables: others.length ? valuesOf(others) : null,
  };
}

const READ = /(?:\{\{-?|\{%-?\s*(?:if|elif|for\s[\w\s,]+?\sin)(?:\s+not)?\s)\s*([a-z_]\w*)(?![\w(])/gi;
const BOUND = /\{%-?\s*(?:for\s([\w\s,]+?)\sin\s|set\s+(\w+))/g;

/** The variables that templates plainly read, so that each can be offered a field. */
export function variablesIn(templates: string[]): string[] {
  const source = templates.join('\n').replace(/\{%-?\s*raw[^]*?endraw\s*-?%\}/g, '');
  const bound = [...source.matchAll(BOUND)].flatMap(([, looped, set]) => (looped ?? set ?? '').split(/[\s,]+/));
  const read = [...source.matchAll(READ)].map(([, name = '']) => name);
  return [...new Set(read)].filter((name) => ![...bound, 'input', 'loop'].includes(name));
}
