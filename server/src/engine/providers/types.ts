import { z } from 'zod';
import type { Message } from '../../lib/messages.ts';
import { MEGABYTE } from '../../lib/outbound.ts';
import type { PricedCall } from '../prices.ts';
import type { ChatRequest } from '../provider.ts';

export const DEFAULT_URLS = { openai: 'https://api.openai.com/v1', anthropic: 'https://api.anthropic.com' };

/** A stream spends a few hundred bytes on each token. */
export const MAX_REPLY_BYTES = 64 * MEGABYTE;

export const FAULTS = {
  refused: 'The model refused to answer.',
  cutOff: 'The answer was cut off at the token limit.',
  filtered: "The provider's content filter stopped the answer.",
  offSchema: 'The model did not keep to the schema that it was given.',
  empty: 'The model gave an empty answer.',
  paused: 'The model paused before it had finished its answer.',
};

export const TokenCount = z.int().min(0).nullable().catch(null);

export interface Server {
  baseUrl: string;
  apiKey?: string;
  headers?: Record<string, string>;
}

/** What the provider says that a call used. */
export interface Bill extends Omit<PricedCall, 'model' | 'provider' | 'timestamp'> {
  model: string;
  costUsd?: number | null;
}

export interface Exchange {
  signal: AbortSignal;
  /** For each piece of a streamed answer. */
  onToken(): void;
  /** At most once. A reply that is of no use may still be billed. */
  onBill(bill: Bill): void;
  /** The body as it came, unless it was a stream. */
  onReply?(status: number, body: string): void;
}

export interface ChatReply {
  model: string;
  message: Message;
  fault: string | undefined;
}

/** One try at a request, in one provider's protocol. */
export type Chat = (request: ChatRequest, exchange: Exchange) => Promise<ChatReply>;

export function urlUnder(baseUrl: string, path: string): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/$/, '') + path;
  return url;
}

export const isJev = (model: string): boolean => /\bjev\b/i.test(model);
