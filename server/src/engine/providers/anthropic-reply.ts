import type { RawMessageStreamEvent, StopReason } from '@anthropic-ai/sdk/resources/messages';
import { z } from 'zod';
import { storableText, stringifyJson, tryParseJson } from '../../lib/json.ts';
import { AnyJson } from '../../lib/schemas.ts';
import { Outage } from '../calling.ts';
import { type Bill, type ChatReply, type Exchange, FAULTS, TokenCount } from './types.ts';

const STOP_FAULTS = new Map<string, string>([
  ['max_tokens', FAULTS.cutOff],
  ['model_context_window_exceeded', FAULTS.cutOff],
  ['refusal', FAULTS.refused],
  ['schema_enforcement_failed', FAULTS.offSchema],
  ['pause_turn', FAULTS.paused],
] satisfies [StopReason, string][]);

const Usage = z.object({
  input_tokens: TokenCount,
  output_tokens: TokenCount,
  cache_read_input_tokens: TokenCount,
  cache_creation_input_tokens: TokenCount,
  cache_creation: z.object({ ephemeral_1h_input_tokens: TokenCount }).nullish().catch(null),
});
const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().default(''),
  name: z.string().default(''),
  input: AnyJson.optional(),
});
type Block = z.infer<typeof Block>;
const Message = z.object({
  model: z.string(),
  content: z.array(Block),
  stop_reason: z.string().nullish(),
  usage: Usage.nullish(),
});
type Message = z.infer<typeof Message>;

/** Anthropic counts the tokens of the cache apart from the other input. */
function billOf({ model, usage }: Message): Bill {
  const read = usage?.cache_read_input_tokens ?? 0;
  const written = usage?.cache_creation_input_tokens ?? 0;
  const fresh = usage?.input_tokens ?? null;
  return {
    model,
    inputTokens: fresh === null ? null : fresh + read + written,
    outputTokens: usage?.output_tokens ?? null,
    cachedInputTokens: read,
    cacheWriteInputTokens: written,
    hourCacheWriteInputTokens: usage?.cache_creation?.ephemeral_1h_input_tokens,
  };
}

function replyOf({ model, content, stop_reason }: Message): ChatReply {
  if (!stop_reason) throw new Outage('The reply ended before the answer did.');
  const text = content.map((block) => (block.type === 'text' && block.text) || '').join('');
  const calls = content
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input = {} }) => ({ id, type: 'function', function: { name, arguments: stringifyJson(input) } }));
  return {
    model,
    message: { role: 'assistant', content: storableText(text), tool_calls: calls },
    fault: STOP_FAULTS.get(stop_reason),
  };
}

export function readMessage(text: string, { onBill }: Exchange): ChatReply {
  const message = Message.safeParse(tryParseJson(text)).data;
  if (!message) throw new Outage(`The reply is not a message: ${text}`);
  onBill(billOf(message));
  return replyOf(message);
}

export async function readMessageStream(
  events: AsyncIterable<RawMessageStreamEvent>,
  { onToken, onBill }: Exchange,
): Promise<ChatReply> {
  let message: Message | undefined;
  const blocks = new Map<number, Block & { json: string }>();
  try {
    for await (const event of events) {
      if (event.type === 'message_start') message = Message.parse(event.message);
      else if (event.type === 'content_block_start') {
        const block = { ...Block.parse(event.content_block), json: '' };
        blocks.set(event.index, block);
        if (block.type === 'tool_use' || block.text) onToken();
      } else if (event.type === 'content_block_delta') {
        const block = blocks.get(event.index);
        if (block && event.delta.type === 'input_json_delta') block.json += event.delta.partial_json;
        if (block && event.delta.type === 'text_delta' && event.delta.text) {
          block.text = (block.text ?? '') + event.delta.text;
          onToken();
        }
      } else if (event.type === 'message_delta' && message) {
        // Its counts are totals, and it may leave out those that the start gave.
        const known = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
        message.usage = Usage.parse({ ...message.usage, ...Object.fromEntries(known) });
        message.stop_reason = event.delta.stop_reason ?? message.stop_reason;
      }
    }
  } finally {
    if (message) onBill(billOf(message));
  }
  if (!message) throw new Outage('The stream ended before the answer began.');
  const content = [...blocks.values()].map(({ json, ...block }) => ({
    ...block,
    input: tryParseJson(json) ?? block.input,
  }));
  return replyOf({ ...message, content });
}
