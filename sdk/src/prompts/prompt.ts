import { unserializable } from '../errors.ts';
import { parseExactJson, toJson } from '../json.ts';
import { makeReadable } from '../tracing/trace-options.ts';
import { stamped } from './stamp.ts';
import type { Prompt, PromptTemplate, RenderedPrompt } from './types.ts';

const MARKUP = /\{[{%#]/;

/** Variables pass through JSON, so that they fill the template as they will once the trace has become a case. */
function variablesJson(variables: Record<string, unknown>): string {
  try {
    return toJson(variables, makeReadable);
  } catch (cause) {
    throw unserializable("A prompt's variables", cause);
  }
}

export async function createPrompt(
  name: string,
  {
    messages,
    model,
    params = {},
    version = 'fallback',
    provider = null,
  }: PromptTemplate & { provider?: string | null },
  isFallback: boolean,
): Promise<Prompt> {
  // The library compiles a megabyte of WebAssembly, which an app without templates should not wait for.
  const library = messages.some(({ content }) => MARKUP.test(content)) ? await import('./template.ts') : undefined;
  // A client cannot send a BigInt.
  const paramsJson = toJson(params);

  function render(given: Record<string, unknown> = {}): RenderedPrompt {
    const json = variablesJson(given);
    const values = parseExactJson(json, String);
    const variables = json === '{}' ? undefined : (parseExactJson(json) as Record<string, unknown>);
    const stamp = { name, promptVersion: version, variables };
    const fill = (source: string): string =>
      library && MARKUP.test(source) ? library.fillTemplate(name, source, values) : source;
    return {
      messages: messages.map(({ role, content }) => stamped({ role, content: fill(content) }, stamp)),
      model,
      params: JSON.parse(paramsJson) as Record<string, unknown>,
    };
  }
  return { name, version, provider, isFallback, render };
}
