import { fill, NOT_CODE } from '../../../sdk/src/prompts/jinja.ts';
import { type JsonObject, mapJson } from '../lib/json.ts';

export { checkSyntax, TemplateError, withEnvironment } from '../../../sdk/src/prompts/jinja.ts';

const CODE = new RegExp(String.raw`${NOT_CODE}|\{[{%]([^]*?)[%}]\}`, 'g');

/** The names in a template's code. Its variables are among them. */
export function namesIn(source: string): string[] {
  return [...source.matchAll(CODE)].flatMap(
    ([, code = '']) => code.replace(/"[^"]*"|'[^']*'/g, '').match(/(?<![\p{L}\w.])[\p{L}_][\p{L}\w]*/gu) ?? [],
  );
}

/** Renders a Jinja template. Values are inserted as text, and are never rendered themselves. */
export function render(source: string, variables: JsonObject): string {
  if (!/\{[{%#]/.test(source)) return source;
  return fill(
    source,
    mapJson(variables, String, (number) => (typeof number === 'number' ? number : number.digits)),
  );
}
