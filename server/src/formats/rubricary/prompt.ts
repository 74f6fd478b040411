import { asLiteral } from '../../engine/template.ts';
import { asText, isJsonObject, type Json, type JsonObject, tryParseJson } from '../../lib/json.ts';
import type { SuiteCase } from '../evals/suite.ts';

const FENCE = /^---[ \t]*$\n?/m;
const PLACEHOLDER = /\{\{\s*([\p{L}\p{M}\p{N}_.-]+)\s*\}\}/gu;

/** Nothing when front matter opens and never closes. It is not parsed, since no key of it counts. */
export function withoutFrontMatter(file: string): string | undefined {
  const text = file.replace(/\r\n?/g, '\n').trimStart();
  const opening = FENCE.exec(text);
  if (opening?.index !== 0) return text.trim();
  const rest = text.slice(opening[0].length);
  const closing = FENCE.exec(rest);
  return closing ? rest.slice(closing.index + closing[0].length).trim() : undefined;
}

/** The same prompt as a Jinja template, in which all but the placeholders stays text. */
export function asTemplate(prompt: string): string {
  return prompt
    .split(PLACEHOLDER)
    .map((piece, index) => (index % 2 ? `{{ ${piece} }}` : asLiteral(piece)))
    .join('');
}

/** Gives a case's two messages, or why it cannot run. Placeholders have no logic, and values are never filled in turn. */
export function caseFiller(
  prompt: string,
  defaults: JsonObject,
): (input: Json, overrides: JsonObject) => Pick<SuiteCase, 'messages' | 'skipped'> {
  const names = new Set([...prompt.matchAll(PLACEHOLDER)].map(([, name = '']) => name));

  return (input, overrides) => {
    // In older files, an input that is an object also supplies variables.
    const parsed = typeof input === 'string' ? tryParseJson(input) : input;
    const fields = isJsonObject(parsed) ? Object.entries(parsed) : [];
    const given = [...Object.entries(defaults), ...fields, ...Object.entries(overrides)];
    const values = new Map(given.filter(([, value]) => value !== null));
    const missing = [...names].filter((name) => !values.has(name));
    if (missing.length) return { skipped: `No value for ${missing.map((name) => `{{${name}}}`).join(', ')}.` };

    const unused = fields.filter(([name]) => !names.has(name));
    return {
      messages: [
        {
          role: 'system',
          content: prompt.replace(PLACEHOLDER, (_all, name: string) => asText(values.get(name) ?? '')),
        },
        { role: 'user', content: asText(unused.length < fields.length ? Object.fromEntries(unused) : input) },
      ],
    };
  };
}
