import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI, { APIError } from 'openai';
import { z } from 'zod';
import { messageOf } from '../lib/errors.ts';
import { type JsonObject, stringifyJson } from '../lib/json.ts';
import { answerOf } from '../lib/messages.ts';
import { AnyJson } from '../lib/schemas.ts';
import { truncate } from '../lib/text.ts';
import { costUsdOf } from './prices.ts';
import { type Answer, type Attempt, NotCompleted, type Usage } from './types.ts';

const TRIES = 4;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 60_000;
const TIMEOUT_MS = 300_000;
const BILLING = /insufficient_quota|credit_balance_exhausted|(usage|spend)_limit_exceeded/;
const FAULTS: Record<string, string> = {
  length: 'The answer was cut off at the token limit.',
  content_filter: "The provider's content filter stopped the answer.",
};

export type ChatRequest = JsonObject & { model: string };
/** Answers one chat request, or throws NotCompleted. */
export type Provider = (request: ChatRequest, attempt: Attempt) => Promise<Answer>;

const tokens = z.int().min(0).nullable().catch(null);
const Billing = z.object({
  model: z.string().optional().catch(undefined),
  usage: z
    .object({
      prompt_tokens: tokens,
      completion_tokens: tokens,
      prompt_tokens_details: z.object({ cached_tokens: tokens, cache_write_tokens: tokens }).nullish(),
    })
    .nullish(),
});
// Some compatible servers answer in parts, with their reasoning among them.
const TextParts = z
  .array(z.object({ text: z.string().default('') }))
  .transform((parts) => parts.map(({ text }) => text).join(''));
const Choice = z.object({
  // OpenRouter reports a failure during generation as a success with this reason.
  finish_reason: z
    .string()
    .refine((reason) => reason !== 'error')
    .nullish(),
  message: z.object({
    content: z.string().or(TextParts).nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(AnyJson).nullish(),
  }),
});
const Completion = z.object({ choices: z.tuple([Choice], z.unknown()) });

function usageOf(model: string, usage: z.infer<typeof Billing>['usage'], { prices }: Attempt): Usage {
  const counts = { inputTokens: usage?.prompt_tokens ?? null, outputTokens: usage?.completion_tokens ?? null };
  const cache = usage?.prompt_tokens_details;
  const call = { ...counts, cachedInputTokens: cache?.cached_tokens, cacheWriteInputTokens: cache?.cache_write_tokens };
  return { ...counts, costUsd: costUsdOf({ ...call, model, timestamp: new Date().toISOString() }, prices) };
}

function readCompletion(reply: unknown, request: ChatRequest, attempt: Attempt, latencyMs: number): Answer {
  const billing = Billing.safeParse(reply).data;
  const choice = Completion.safeParse(reply).data?.choices[0];
  const model = billing?.model || request.model;
  // A reply that is of no use may still be billed.
  if (choice || billing?.usage) attempt.calls.push(usageOf(model, billing?.usage, attempt));
  if (!choice) throw new Error(`The reply is not a chat completion: ${stringifyJson(reply ?? null)}`);

  const { message, finish_reason } = choice;
  return {
    output: answerOf({
      role: 'assistant',
      content: message.content || null,
      refusal: message.refusal ?? null,
      tool_calls: message.tool_calls ?? null,
    }),
    fault: message.refusal ? 'The model refused to answer.' : FAULTS[finish_reason ?? ''],
    model,
    latencyMs,
  };
}

function classify(error: unknown, message: string): NotCompleted {
  const { status, type, code, param }: Partial<APIError> = error instanceof APIError ? (error as APIError) : {};
  // A 429 may be a rate limit, which passes with time, or an empty account, which does not.
  if (status === 402 || BILLING.test(`${type} ${code}`)) return new NotCompleted('billing', message, { halts: true });
  if (!status || status >= 500 || [408, 409, 429].includes(status))
    return new NotCompleted('provider_unavailable', message);
  return new NotCompleted('provider_refused', param ? `${message} (parameter ${param})` : message, {
    halts: status === 401 || status === 404,
  });
}

function pauseMs(error: unknown, tries: number): number {
  const headers = error instanceof APIError ? (error as APIError).headers : undefined;
  const after = headers?.get('retry-after') ?? '';
  const asked = Number(headers?.get('retry-after-ms')) || Number(after) * 1000 || Date.parse(after) - Date.now();
  return Math.min(LONGEST_PAUSE_MS, asked > 0 ? asked : FIRST_PAUSE_MS * 2 ** (tries - 1) * (1 - Math.random() / 4));
}

/** The client's own timeout ends when the headers arrive, and it never takes its listener off a signal. */
async function withDeadline<Result>(
  outer: AbortSignal,
  call: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, TIMEOUT_MS);
  outer.addEventListener('abort', abort);
  try {
    return await call(controller.signal);
  } catch (error) {
    throw controller.signal.aborted ? new Error(`No answer within ${TIMEOUT_MS / 1000} seconds.`) : error;
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', abort);
  }
}

/** Chat Completions on OpenAI or a compatible server. With neither setting, it calls nothing. */
export function openAiProvider({ baseUrl, apiKey }: { baseUrl?: string; apiKey?: string }): Provider {
  if (!baseUrl && !apiKey) {
    const advice = 'Set OPENAI_API_KEY or OPENAI_BASE_URL where the worker runs.';
    return () => Promise.reject(new NotCompleted('not_configured', advice, { halts: true }));
  }
  // The client's own retries would repeat billing errors, and its debug log would print sealed cases.
  const client = new OpenAI({
    baseURL: baseUrl ?? null,
    apiKey: apiKey ?? 'none',
    maxRetries: 0,
    logLevel: 'off',
  });

  return async (request, attempt) => {
    const body = JSON.parse(stringifyJson(request)) as OpenAI.ChatCompletionCreateParamsNonStreaming;
    for (let tries = 1; ; tries++) {
      const started = performance.now();
      try {
        const reply = await withDeadline(attempt.signal, (signal) => client.chat.completions.create(body, { signal }));
        return readCompletion(reply, request, attempt, performance.now() - started);
      } catch (error) {
        attempt.signal.throwIfAborted();
        const message = apiKey ? messageOf(error).replaceAll(apiKey, '[key]') : messageOf(error);
        const failure = classify(error, truncate(message, 1000));
        if (failure.reason !== 'provider_unavailable' || tries === TRIES) throw failure;
        await sleep(pauseMs(error, tries), undefined, { signal: attempt.signal });
      }
    }
  };
}
