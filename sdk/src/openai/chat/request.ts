import type { Attributes } from '@opentelemetry/api';
import {
  ATTR_GEN_AI_INPUT_MESSAGES,
  ATTR_GEN_AI_REQUEST_CHOICE_COUNT,
  ATTR_GEN_AI_REQUEST_FREQUENCY_PENALTY,
  ATTR_GEN_AI_REQUEST_MAX_TOKENS,
  ATTR_GEN_AI_REQUEST_MODEL,
  ATTR_GEN_AI_REQUEST_PRESENCE_PENALTY,
  ATTR_GEN_AI_REQUEST_SEED,
  ATTR_GEN_AI_REQUEST_STOP_SEQUENCES,
  ATTR_GEN_AI_REQUEST_STREAM,
  ATTR_GEN_AI_REQUEST_TEMPERATURE,
  ATTR_GEN_AI_REQUEST_TOP_P,
} from '@opentelemetry/semantic-conventions/incubating';
import { toJson } from '../../json.ts';
import { toolAttributes } from '../tools.ts';
import { convertMessage } from './messages.ts';
import type { ChatRequest } from './wire.ts';

export function describeRequest(body: ChatRequest): Attributes {
  return {
    [ATTR_GEN_AI_REQUEST_MODEL]: body.model,
    [ATTR_GEN_AI_REQUEST_STREAM]: body.stream || undefined,
    [ATTR_GEN_AI_REQUEST_TEMPERATURE]: body.temperature ?? undefined,
    [ATTR_GEN_AI_REQUEST_TOP_P]: body.top_p ?? undefined,
    [ATTR_GEN_AI_REQUEST_MAX_TOKENS]: body.max_completion_tokens ?? body.max_tokens ?? undefined,
    [ATTR_GEN_AI_REQUEST_FREQUENCY_PENALTY]: body.frequency_penalty ?? undefined,
    [ATTR_GEN_AI_REQUEST_PRESENCE_PENALTY]: body.presence_penalty ?? undefined,
    [ATTR_GEN_AI_REQUEST_SEED]: body.seed ?? undefined,
    [ATTR_GEN_AI_REQUEST_CHOICE_COUNT]: body.n ?? undefined,
    [ATTR_GEN_AI_REQUEST_STOP_SEQUENCES]: body.stop ? [body.stop].flat() : undefined,
    'gen_ai.request.reasoning_effort': body.reasoning_effort ?? undefined,
    // Reasoning models refuse the older name, so whoever sends the call again must know which it was.
    'gen_ai.request.max_completion_tokens': body.max_completion_tokens ?? undefined,
    'gen_ai.request.response_format': body.response_format ? toJson(body.response_format) : undefined,
    [ATTR_GEN_AI_INPUT_MESSAGES]: body.messages && toJson(body.messages.map((message) => convertMessage(message))),
    ...toolAttributes(body.tools, body.tool_choice),
  };
}

export function askForUsage(body: ChatRequest): ChatRequest | undefined {
  if (body.stream_options?.include_usage !== undefined) return undefined;
  return { ...body, stream_options: { ...body.stream_options, include_usage: true } };
}
