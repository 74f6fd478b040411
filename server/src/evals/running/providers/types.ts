import { z } from 'zod';
import { looseNumber } from '../../../formats/python/fields.ts';
import type { JsonObject } from '../../../lib/json.ts';
import type { StoredMessage } from '../../store/schemas.ts';

const Tokens = looseNumber(z.int().min(0)).nullable().default(null);

/** An answer, in the form that a command prints and the cache keeps. */
export const Completion = z.object({
  text: z.string(),
  input_tokens: Tokens,
  output_tokens: Tokens,
  cost_usd: looseNumber(z.number().min(0)).nullable().default(null),
  retrieved_ids: z.array(z.coerce.string()).optional(),
});
export type Completion = z.infer<typeof Completion>;

export interface ModelRequest {
  /** The provider's name for it. */
  model: string;
  /** With `model` and `cost`, and without `pricing`. */
  params: JsonObject;
  messages: StoredMessage[];
}

/** What went over the wire in one try, for the request log. */
export type Transcript = Record<string, unknown>;

/** One try. It throws an Outage to be tried again, and NotCompleted to give up. */
export type Send = (request: ModelRequest, signal: AbortSignal, transcript: Transcript) => Promise<Completion>;

export const textOf = ({ parts }: StoredMessage): string =>
  parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
