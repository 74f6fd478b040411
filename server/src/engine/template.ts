import type { Environment } from 'minijinja-js';
import { fill, NOT_CODE, strictly, TemplateError } from '../../../sdk/src/prompts/jinja.ts';
import { type JsonObject, mapJson } from '../lib/json.ts';
import { inTime, OverLimit } from '../lib/time-limit.ts';
import { MAX_MEMORY_MIB, newTemplateLibrary, type TemplateLibrary } from './template-library.ts';

export { TemplateError };

/** Some eight million tokens. */
const MAX_RENDERED_LENGTH = 32_000_000;
/** WebAssembly never gives memory back, so a copy of the library that grew beyond this is let go. */
const KEPT_MEMORY_BYTES = 32 * 2 ** 20;

const CODE = new RegExp(String.raw`${NOT_CODE}|\{[{%]([^]*?)[%}]\}`, 'g');
const MARKUP = /\{[{%#]/;
const MORE_THAN_PLACEHOLDERS = /\{[%#]|\{\{(?! *[\w.]+ *\}\})/;

const crashed = (): Error => new OverLimit(`it needs more than ${MAX_MEMORY_MIB} MiB of memory, or nests too deeply`);

let idle: TemplateLibrary | undefined;

/** Within the limits on memory and on time. Throws a TemplateError. */
export function withEnvironment<Result>(use: (environment: Environment) => Result, limit = inTime): Result {
  const library = idle ?? newTemplateLibrary();
  idle = library;
  try {
    return limit(() => strictly(new library.Environment(), use, crashed));
  } catch (error) {
    if (!(error instanceof OverLimit)) throw error;
    idle = undefined;
    throw new TemplateError(error.message);
  } finally {
    if (library.__wasm.memory.buffer.byteLength > KEPT_MEMORY_BYTES) idle = undefined;
  }
}

export function refuseLongRendering(length: number): void {
  if (length > MAX_RENDERED_LENGTH)
    throw new TemplateError(`it gives more than ${MAX_RENDERED_LENGTH.toLocaleString('en')} characters`);
}

/** The names in a template's code. Its variables are among them. */
export function namesIn(source: string): string[] {
  return [...source.matchAll(CODE)].flatMap(
    ([, code = '']) => code.replace(/"[^"]*"|'[^']*'/g, '').match(/(?<![\p{L}\w.])[\p{L}_][\p{L}\w]*/gu) ?? [],
  );
}

export function checkSyntax(source: string): void {
  if (!MARKUP.test(source)) return;
  withEnvironment((environment) => {
    environment.addTemplate('template', source);
    // Later it runs with no time limit.
    namesIn(source);
  });
}

/** Renders a Jinja template. Values are inserted as text, and are never rendered themselves. */
export function render(source: string, variables: JsonObject, limit = inTime): string {
  if (!MARKUP.test(source)) return source;
  const values = mapJson(variables, String, (number) => (typeof number === 'number' ? number : number.digits));
  // Placeholders end when the memory does, and a time limit would cost more than they do.
  const text = withEnvironment(
    (environment) => fill(environment, source, values),
    MORE_THAN_PLACEHOLDERS.test(source) ? limit : (job) => job(),
  );
  refuseLongRendering(text.length);
  return text;
}

/** Braces that would start a template's code stay text. */
export const asLiteral = (text: string): string => text.replace(/\{(?=[{%#]|$)/g, "{{ '{' }}");
