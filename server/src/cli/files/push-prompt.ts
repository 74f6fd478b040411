import { ApiClient, apiPath } from '../../client/api-client.ts';
import { printable } from '../../client/reports/document.ts';
import type { Prompt } from '../../engine/schemas.ts';
import { DEFAULT_CONFIG } from '../../evals/store/settings.ts';
import { loadEval } from '../../formats/evals/load.ts';
import type { Message } from '../../formats/evals/schema.ts';
import type { Suite, SuiteModel } from '../../formats/evals/suite.ts';
import { AppError } from '../../lib/errors.ts';
import { sha256 } from '../../lib/hashes.ts';
import { canonicalJson } from '../../lib/json.ts';
import type { PromptVersion } from '../../prompts/schemas.ts';
import { theOne } from './choice.ts';
import type { Globals } from './commands.ts';
import { outputFor } from './output.ts';

export interface PushFlags extends Globals {
  variant?: string;
  model?: string;
  provider?: string;
  version?: string;
  label?: string;
}

function textOf({ content }: Message): string {
  if (typeof content === 'string') return content;
  if (content.every((part) => 'text' in part)) return content.map(({ text }) => text).join('');
  throw new AppError('invalid_input', 'This prompt has an attachment, and a prompt on the server holds only text.');
}

/** Null is the server's default provider. It calls no URL and runs no command that a file names. */
function providerOf({ id, provider, base_url }: SuiteModel): string | null {
  if (provider === 'openai' && !base_url) return null;
  if (provider === 'anthropic' && !base_url) return provider;
  const advice = "Name one of the server's providers with --provider, or another model with --model.";
  throw new AppError('invalid_input', printable(`The server cannot reach ${id} the way that the file does. ${advice}`));
}

function promptOf({ variants, models }: Suite, flags: PushFlags): Prompt {
  const { messages } = theOne('variant', variants, ({ name }) => name, flags.variant);
  const candidates = models.filter(({ role }) => role !== 'judge');
  const chosen = theOne('model', candidates, ({ id }) => id, flags.model);
  const { model = chosen.id, pricing, cost, ...params } = chosen.params;
  return {
    messages: messages.map((message) => ({ role: message.role, content: textOf(message) })),
    provider: flags.provider ?? providerOf(chosen),
    model: String(model),
    // The server would not try again without one that the model refuses.
    params: Object.fromEntries(Object.entries(params).filter(([name]) => !chosen.optionalParams?.includes(name))),
  };
}

export async function pushPrompt(name: string, config: string | undefined, flags: PushFlags): Promise<void> {
  const api = ApiClient.fromEnvironment(process.env);
  const prompt = promptOf(await loadEval(config ?? flags.config ?? DEFAULT_CONFIG), flags);
  // Named after its content, so that CI can push on every commit and make a version only for a change.
  const version = flags.version ?? sha256(canonicalJson(prompt)).slice(0, 12);
  const saved = await api.call<PromptVersion>('POST', apiPath`/api/prompts/${name}/versions`, { ...prompt, version });
  if (flags.label) await api.call('PUT', apiPath`/api/prompts/${name}/labels/${flags.label}`, { version });
  const labelled = flags.label ? `, with the label ${flags.label}` : '';
  outputFor(flags).result(saved, () => printable(`The server has ${name} ${version}${labelled}.`));
}
