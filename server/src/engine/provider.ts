import type { JsonObject } from '../lib/json.ts';
import { answerOf } from '../lib/messages.ts';
import { type Admit, Caller, concealing, isUnmistakable } from './calling.ts';
import { openAiChat } from './providers/openai.ts';
import { pricing } from './providers/pricing.ts';
import { type Chat, DEFAULT_URLS, FAULTS, type Server } from './providers/types.ts';
import type { Answer, Attempt } from './types.ts';

const TIMEOUT_SECONDS = 300;

/** In the form of OpenAI's Chat Completions, whatever the provider. */
export type ChatRequest = JsonObject & { model: string };
/** Answers one chat request, or throws NotCompleted. */
export type Provider = (request: ChatRequest, attempt: Attempt) => Promise<Answer>;

export type ProviderKind = keyof typeof DEFAULT_URLS;

export interface ProviderConfig extends Server {
  kind: ProviderKind;
  /** For one try. */
  timeoutSeconds?: number;
}

async function chatWith({ kind, ...server }: ProviderConfig): Promise<Chat> {
  if (kind === 'openai') return openAiChat(server);
  const { anthropicChat } = await import('./providers/anthropic.ts');
  return anthropicChat(server);
}

export function callerOf({ apiKey }: Server, admit: Admit, timeoutSeconds: number): Caller {
  const reasons = { unavailable: 'provider_unavailable', refused: 'provider_refused' } as const;
  return new Caller({ admit, timeoutSeconds, reasons, conceal: concealing(apiKey ? [apiKey] : []) });
}

/** It reads nothing from the environment, so a server gets only the key that is given with it. */
export async function createProvider(config: ProviderConfig, admit: Admit): Promise<Provider> {
  const chat = await chatWith(config);
  const usageOf = pricing(config.baseUrl);
  const concealInAnswer = concealing(config.apiKey && isUnmistakable(config.apiKey) ? [config.apiKey] : []);
  const caller = callerOf(config, admit, config.timeoutSeconds ?? TIMEOUT_SECONDS);

  return (request, attempt) =>
    caller.call(attempt.signal, async (signal) => {
      const started = performance.now();
      let timeToFirstTokenMs: number | null = null;
      const { model, message, fault } = await chat(request, {
        signal,
        onToken: () => void (timeToFirstTokenMs ??= performance.now() - started),
        onBill: (bill) => void attempt.calls.push(usageOf(bill, attempt.prices)),
      });
      const latencyMs = performance.now() - started;
      const output = concealInAnswer(answerOf(message));
      // Either API may end a turn with nothing in it, which would pass every check of what must not be said.
      const emptiness = output.trim() ? undefined : FAULTS.empty;
      return { output, fault: fault ?? emptiness, model, latencyMs, timeToFirstTokenMs };
    });
}
