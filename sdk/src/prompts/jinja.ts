import type { Environment } from 'minijinja-js';
import { messageOf } from '../errors.ts';

// The server fills its templates with this file too, so that a run and an app send the same prompt.

const FUEL = 1_000_000;
export const NOT_CODE = String.raw`\{#[^]*?#\}|\{%-?\s*raw\s*-?%\}[^]*?\{%-?\s*endraw\s*-?%\}`;
const FILTERED_VALUE = new RegExp(
  String.raw`${NOT_CODE}|\{\{(-?)\s*([A-Za-z_][\w.[\]"']*)\s*\|(?!\s*d(?:efault)?\b)(?![^}]*\sif\s)`,
  'g',
);

export class TemplateError extends Error {
  override readonly name = 'TemplateError';
  /** Set when a value was missing. */
  variable: string | undefined;
}

/** Keeps the first line of the library's message. The rest would quote the variables' values. */
function explain(error: unknown): TemplateError {
  const message = messageOf(error);
  const [, line, indent, carets] = /^ *\d+ > (.*)\n *i ( *)(\^+) undefined value/m.exec(message) ?? [];
  if (!line || indent === undefined || !carets) {
    return new TemplateError(message.replace(/\n[^]*/, '').replace(/\(in [^:]*:(\d+)\)$/, '(line $1)'));
  }
  const characters = [...line];
  const owner = /\w*$/.exec(characters.slice(0, indent.length).join(''))?.[0] ?? '';
  const variable = owner + characters.slice(indent.length, indent.length + carets.length).join('');
  return Object.assign(new TemplateError(`no value for {{ ${variable} }}`), { variable });
}

/** Takes a new environment each time, because a template that crashes the library leaves its environment unusable. */
export function strictly<Result>(
  environment: Environment,
  use: (environment: Environment) => Result,
  explainCrash: (error: unknown) => Error = explain,
): Result {
  environment.undefinedBehavior = 'strict';
  environment.keepTrailingNewline = true;
  environment.fuel = FUEL;
  // Only the long form of an error shows which name was undefined.
  environment.debug = true;
  try {
    const result = use(environment);
    environment.free();
    return result;
  } catch (error) {
    if (!(error instanceof Error) || error.name !== 'Error') throw explainCrash(error);
    environment.free();
    throw explain(error);
  }
}

export function fill(environment: Environment, source: string, values: unknown): string {
  // The library lets a filter turn an undefined name into empty text, but refuses one in a condition.
  const strict = source.replace(FILTERED_VALUE, (match, trim: string, name: string | undefined) =>
    name ? `{%${trim} if ${name} %}{% endif %}${match}` : match,
  );
  return environment.renderStr(strict, values);
}
