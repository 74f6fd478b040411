import { asText, isJsonObject, type Json, type JsonObject } from '../lib/json.ts';
import { isConversation } from '../lib/messages.ts';
import type { Provider } from './provider.ts';
import type { Prompt } from './schemas.ts';
import { namesIn, render, TemplateError } from './template.ts';
import { NotCompleted, type Target } from './types.ts';

/** Where a case's input goes: into the prompt's variables, or after its messages. */
function place(input: Json, promptTakesInput: boolean): { variables?: JsonObject; following?: JsonObject[] } {
  if (isJsonObject(input)) return { variables: input };
  if (isConversation(input)) return { following: input };
  return promptTakesInput ? { variables: { input } } : { following: [{ role: 'user', content: asText(input) }] };
}

export function promptTarget(provider: Provider, prompt: Prompt, defaults: JsonObject | null): Target {
  const names = new Set(prompt.messages.flatMap(({ content }) => namesIn(content)));
  // A draw is one whole answer.
  const { stream, stream_options, n, ...params } = prompt.params;

  function messagesFor(input: Json, ownVariables: JsonObject | null): JsonObject[] {
    const { variables, following = [] } = place(input, names.has('input'));
    const supplied = Object.keys(variables ?? {});
    // The model would never see the case, and its answer would say nothing about it.
    if (supplied.length && !supplied.some((name) => names.has(name))) {
      throw new NotCompleted(
        'missing_variable',
        `The prompt uses none of the variables of this case: ${supplied.join(', ')}.`,
      );
    }
    const values = { ...defaults, ...ownVariables, ...variables };
    try {
      return [
        ...prompt.messages.map(({ role, content }) => ({ role, content: render(content, values) })),
        ...following,
      ];
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      throw new NotCompleted('missing_variable', `The prompt cannot be filled from this case: ${error.message}.`);
    }
  }

  return async ({ input, variables }, attempt) => {
    const request = {
      ...params,
      // With one seed for all, copies of one answer would count as separate evidence.
      ...(params.seed !== undefined && { seed: attempt.seed }),
      model: prompt.model,
      messages: messagesFor(input, variables),
    };
    attempt.request = request;
    return provider(request, attempt);
  };
}
