import { asText, isJsonObject, type Json, type JsonObject } from '../lib/json.ts';
import { isConversation } from '../lib/messages.ts';
import { timeLimited } from '../lib/time-limit.ts';
import type { Provider } from './provider.ts';
import type { Prompt } from './schemas.ts';
import { namesIn, refuseLongRendering, render, TemplateError } from './template.ts';
import { type Case, NotCompleted, type Target } from './types.ts';

const MAX_MISSING = 20;

type Supplied = Pick<Case, 'input' | 'variables'>;

/** Where a case's input goes: into the prompt's variables, or after its messages. */
export function placeInput(
  input: Json,
  promptTakesInput: boolean,
): { variables?: JsonObject; following?: JsonObject[] } {
  if (isJsonObject(input)) return { variables: input };
  if (isConversation(input)) return { following: input };
  return promptTakesInput ? { variables: { input } } : { following: [{ role: 'user', content: asText(input) }] };
}

/** Gives the messages for a case, or throws NotCompleted. */
export function promptFiller(
  { messages }: Pick<Prompt, 'messages'>,
  defaults: JsonObject | null,
): (supplied: Supplied) => JsonObject[] {
  const names = new Set(messages.flatMap(({ content }) => namesIn(content)));
  const limit = timeLimited();
  return ({ input, variables: ownVariables }) => {
    const { variables, following = [] } = placeInput(input, names.has('input'));
    const values = { ...defaults, ...ownVariables, ...variables };
    let filled: JsonObject[];
    let length = 0;
    try {
      filled = messages.map(({ role, content }) => {
        const text = render(content, values, limit);
        refuseLongRendering((length += text.length));
        return { role, content: text };
      });
    } catch (cause) {
      if (!(cause instanceof TemplateError)) throw cause;
      throw new NotCompleted('missing_variable', `The prompt cannot be filled from this case: ${cause.message}.`, {
        cause,
      });
    }
    const supplied = Object.keys(variables ?? {});
    // The model would never see the case, and its answer would say nothing about it.
    if (supplied.length && !supplied.some((name) => names.has(name)))
      throw new NotCompleted(
        'missing_variable',
        `The prompt uses none of the variables of this case: ${supplied.join(', ')}.`,
      );
    return [...filled, ...following];
  };
}

/** The variables that the prompt needs and this case lacks. Rendering stops at the first, so each gets a stand-in in turn. */
export function missingVariables(
  prompt: Pick<Prompt, 'messages'>,
  defaults: JsonObject | null,
  supplied: Supplied,
): string[] {
  const missing: string[] = [];
  while (missing.length < MAX_MISSING) {
    try {
      promptFiller(prompt, { ...Object.fromEntries(missing.map((name) => [name, 'x'])), ...defaults })(supplied);
      break;
    } catch (error) {
      if (!(error instanceof NotCompleted)) throw error;
      const name = error.cause instanceof TemplateError ? error.cause.variable : undefined;
      if (!name || missing.some((known) => name === known || name.startsWith(`${known}.`))) break;
      missing.push(name);
    }
  }
  return missing;
}

export function promptTarget(provider: Provider, prompt: Prompt, defaults: JsonObject | null, streams = false): Target {
  const fill = promptFiller(prompt, defaults);
  // A draw is one whole answer.
  const { stream, stream_options, n, ...params } = prompt.params;

  return async (supplied, attempt) => {
    const request = {
      ...params,
      // With one seed for all, copies of one answer would count as separate evidence.
      ...(params.seed !== undefined && { seed: attempt.seed }),
      ...((streams || stream === true) && { stream: true }),
      model: prompt.model,
      messages: fill(supplied),
    };
    attempt.request = request;
    return provider(request, attempt);
  };
}
