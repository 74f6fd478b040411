import { Environment } from 'minijinja-js';
import { GoldtraceError, messageOf } from '../errors.ts';

// The server fills templates with the same library and settings, and a test compares the two.

const FUEL = 1_000_000;
const FILTERED_VALUE =
  /\{#[^]*?#\}|\{%-?\s*raw\s*-?%\}[^]*?\{%-?\s*endraw\s*-?%\}|\{\{(-?)\s*([A-Za-z_][\w.[\]"']*)\s*\|(?!\s*d(?:efault)?\b)(?![^}]*\sif\s)/g;
const UNDEFINED_VALUE = /^ *\d+ > (.*)\n *i ( *)(\^+) undefined value/m;

/** The library's message goes on to quote the variables' values, so only its first line is kept. */
function explain(promptName: string, message: string): GoldtraceError {
  const [, line, indent = '', carets = ''] = UNDEFINED_VALUE.exec(message) ?? [];
  if (!line)
    return new GoldtraceError('invalid_template', `The prompt "${promptName}" failed: ${message.split('\n')[0]}`);
  const textBetween = (start: number, end: number): string => [...line].slice(start, end).join('');
  const owner = /\w*$/.exec(textBetween(0, indent.length))?.[0] ?? '';
  const variable = owner + textBetween(indent.length, indent.length + carets.length);
  return new GoldtraceError('missing_variable', `The prompt "${promptName}" has no value for {{ ${variable} }}.`);
}

export function fillTemplate(promptName: string, source: string, values: unknown): string {
  // A filter would turn an undefined name into empty text, while a condition refuses it.
  const strict = source.replace(FILTERED_VALUE, (match, trim: string, name: string | undefined) =>
    name ? `{%${trim} if ${name} %}{% endif %}${match}` : match,
  );
  const settings = { undefinedBehavior: 'strict', keepTrailingNewline: true, fuel: FUEL, debug: true };
  const environment = Object.assign(new Environment(), settings);
  let hasCrashed = false;
  try {
    return environment.renderStr(strict, values);
  } catch (error) {
    hasCrashed = (error as Error | undefined)?.name !== 'Error';
    throw explain(promptName, messageOf(error));
  } finally {
    if (!hasCrashed) environment.free();
  }
}
