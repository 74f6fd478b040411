import type { Prompt } from '../../../server/src/engine/schemas.ts';
import type { PromptMessage } from '../api/types.ts';
import { readObjectField, toJsonField } from '../lib/json.ts';

export type { Prompt };

/** A prompt as its fields hold it. */
export interface PromptForm {
  provider: string;
  model: string;
  messages: PromptMessage[];
  params: string;
}

export function toForm(prompt: Prompt | null | undefined): PromptForm {
  return {
    provider: prompt?.provider ?? '',
    model: prompt?.model ?? '',
    messages: prompt?.messages.map((message) => ({ ...message })) ?? [{ role: 'system', content: '' }],
    params: prompt && Object.keys(prompt.params).length ? toJsonField(prompt.params) : '',
  };
}

/** Leaves out blank messages, and throws for a field that cannot be read. */
export function fromForm({ provider, model, messages, params }: PromptForm): Prompt {
  if (!model.trim()) throw new Error('Name a model, as your provider calls it.');
  return {
    provider: provider || null,
    model: model.trim(),
    messages: messages.filter(({ content }) => content.trim()).map((message) => ({ ...message })),
    params: readObjectField('Parameters', params) ?? {},
  };
}

/** The next free name after the newest, such as `v8` after `v7` or `v7-shorter`. Empty where names are not numbered. */
export function nextVersion(versions: string[]): string {
  if (!versions.length) return 'v1';
  const [, stem, digits] = /^(\D*(?:\d+\.)*)(\d{1,9})(?:-[a-z][\w-]*)?$/i.exec(versions[0] ?? '') ?? [];
  if (!digits) return '';
  let number = Number(digits) + 1;
  while (versions.includes(`${stem}${number}`)) number++;
  return `${stem}${number}`;
}
