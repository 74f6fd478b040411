import { LRUCache } from 'lru-cache';
import { checkSyntax, refuseLongRendering, TemplateError, withEnvironment } from '../../engine/template.ts';
import { messageOf } from '../../lib/errors.ts';
import { canonicalJson, isJsonObject, type Json, type JsonObject, stringifyJson } from '../../lib/json.ts';
import { type inTime, timeLimited } from '../../lib/time-limit.ts';
import { parsePythonJson } from './json.ts';
import { type Filter, FILTERS } from './template-filters.ts';
import { rewriteTemplate } from './template-rewrite.ts';
import { entriesOf, plainValue, pythonStr } from './values.ts';

export { TemplateError };

/** Throws a TemplateError, which names what is missing and quotes no value. */
export type Template = (variables: JsonObject) => string;

const PLACEHOLDER =
  /\{\{\s*((?!(?:[Tt]rue|[Ff]alse|[Nn]one|not)\b)[\p{L}_][\p{L}\w]*(?:\.[\p{L}_][\p{L}\w]*)*)\s*\}\}/u;

const RESERVED = /^(?:[Tt]rue|[Ff]alse|[Nn]one|loop|self)$/;

const noValueFor = (variable: string): TemplateError =>
  Object.assign(new TemplateError(`no value for {{ ${variable} }}`), { variable });

function lookUp(variables: JsonObject, path: string): Json {
  return path.split('.').reduce<Json>((owner, name) => {
    if (!isJsonObject(owner) || !Object.hasOwn(owner, name)) throw noValueFor(path);
    return owner[name] as Json;
  }, variables);
}

/** A value as template code, which is the only way to hand the library a 4.0 or a key that is a number. */
function literal(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (isJsonObject(value))
    return `{${entriesOf(value)
      .map(([key, item]) => `${literal(key)}: ${literal(item)}`)
      .join(', ')} }`;
  return value === null ? 'none' : stringifyJson(value).replace('null', typeof value === 'string' ? '$&' : 'none');
}

/** The library sorts a dict's keys. This finds the dict that it was given, by its content. */
class Dicts {
  readonly all: JsonObject[] = [];
  readonly #positions = new Map<string, number>();

  add(value: Json): void {
    if (isJsonObject(value)) this.#positions.set(canonicalJson(plainValue(value)), this.all.push(value) - 1);
    if (isJsonObject(value) || Array.isArray(value)) for (const part of Object.values(value)) this.add(part);
  }

  positionOf(value: Json): number {
    return this.#positions.get(canonicalJson(plainValue(value))) ?? this.all.length;
  }

  restore(value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.restore(item));
    return (isJsonObject(value) && this.all[this.positionOf(value)]) || value;
  }
}

/** The library hands over named arguments as one last Map. */
function argumentsFor({ takes }: Filter, given: unknown[]): (Json | undefined)[] {
  const named = given.at(-1) instanceof Map ? (given.pop() as Map<string, unknown>) : [];
  for (const [name, value] of named) {
    if (!takes.includes(name)) throw new TypeError(`there is no argument ${name}`);
    given[takes.indexOf(name)] = value;
  }
  return given as (Json | undefined)[];
}

function renderCode(code: string, variables: [name: string, value: Json][], limit: typeof inTime): string {
  const dicts = new Dicts();
  for (const [, value] of variables) dicts.add(value);
  const read = (json: string): Json => dicts.restore(parsePythonJson(json));
  const items: [string, Json][] = code.includes('__items') ? [['__items', dicts.all.map(entriesOf)]] : [];
  const definitions = [...variables, ...items].map(([name, value]) => `{% set ${name} = ${literal(value)} %}`);
  // A helper that throws would crash the library, so the first fault waits here.
  let fault: TemplateError | undefined;
  try {
    const text = withEnvironment((environment) => {
      environment.enablePyCompat();
      environment.addGlobal('__missing', (name: string) => void (fault ??= noValueFor(name)));
      environment.addGlobal('__fail', (message: string) => void (fault ??= new TemplateError(message)));
      environment.addGlobal('__text', (json: string) => pythonStr(read(json)));
      environment.addGlobal('__find', (json: string) => dicts.positionOf(parsePythonJson(json)));
      for (const [name, filter] of FILTERS) {
        if (!code.includes(`__${name}`)) continue;
        environment.addFilter(`__${name}`, (json: string, ...given: unknown[]) => {
          try {
            return filter.apply(read(json), ...argumentsFor(filter, given));
          } catch (error) {
            fault ??= new TemplateError(`the filter ${name} failed: ${messageOf(error)}`);
            return '';
          }
        });
      }
      return environment.renderStr(definitions.join('') + code, {});
    }, limit);
    if (fault) throw fault;
    refuseLongRendering(text.length);
    return text;
  } catch (error) {
    throw fault ?? error;
  }
}

function fillPlaceholders(parts: string[], variables: JsonObject): string {
  return parts.reduce((text, part, index) => {
    const longer = text + (index % 2 ? pythonStr(lookUp(variables, part)) : part);
    refuseLongRendering(longer.length);
    return longer;
  }, '');
}

/** As Jinja2 with strict undefined renders it. Throws a TemplateError for bad syntax. */
export function compileTemplate(written: string): Template {
  const source = written.replace(/\r\n?/g, '\n');
  // Nearly every template is text and placeholders, which take turns in this list, and needs no library.
  const parts = source.split(PLACEHOLDER);
  if (parts.every((part, index) => index % 2 || !/\{[{%#]|\{$/.test(part)))
    return (variables) => fillPlaceholders(parts, variables);

  checkSyntax(source);
  const code = rewriteTemplate(source);
  const names = new Set(source.match(/[A-Za-z_]\w*/g)?.filter((name) => !RESERVED.test(name)));
  const limit = timeLimited();
  return (variables) => {
    const used = Object.entries(variables).filter(([name]) => names.has(name));
    return renderCode(code, used, limit);
  };
}

const compiled = new LRUCache<string, Template>({ max: 1000, memoMethod: compileTemplate });

export const renderTemplate = (source: string, variables: JsonObject): string => compiled.memo(source)(variables);
