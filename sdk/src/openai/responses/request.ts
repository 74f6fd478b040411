import type { Attributes } from '@opentelemetry/api';
import {
  ATTR_GEN_AI_CONVERSATION_ID,
  ATTR_GEN_AI_INPUT_MESSAGES,
  ATTR_GEN_AI_REQUEST_MAX_TOKENS,
  ATTR_GEN_AI_REQUEST_MODEL,
  ATTR_GEN_AI_REQUEST_STREAM,
  ATTR_GEN_AI_REQUEST_TEMPERATURE,
  ATTR_GEN_AI_REQUEST_TOP_P,
  ATTR_GEN_AI_SYSTEM_INSTRUCTIONS,
} from '@opentelemetry/semantic-conventions/incubating';
import { toJson } from '../../json.ts';
import { toolAttributes } from '../tools.ts';
import { convertInput } from './items.ts';
import type { ResponseRequest } from './wire.ts';

export function describeRequest(body: ResponseRequest): Attributes {
  const { input, instructions, conversation, prompt } = body;
  const items = typeof input === 'string' ? [{ role: 'user', content: input }] : input;
  return {
    [ATTR_GEN_AI_REQUEST_MODEL]: body.model,
    [ATTR_GEN_AI_REQUEST_STREAM]: body.stream || undefined,
    [ATTR_GEN_AI_REQUEST_TEMPERATURE]: body.temperature ?? undefined,
    [ATTR_GEN_AI_REQUEST_TOP_P]: body.top_p ?? undefined,
    [ATTR_GEN_AI_REQUEST_MAX_TOKENS]: body.max_output_tokens ?? undefined,
    'gen_ai.request.reasoning_effort': body.reasoning?.effort ?? undefined,
    'gen_ai.request.response_format': body.text?.format ? toJson(body.text.format) : undefined,
    // These three say where the provider keeps the part of the prompt that is not in the request.
    'gen_ai.request.previous_response_id': body.previous_response_id ?? undefined,
    'openai.request.prompt': prompt ? toJson(prompt) : undefined,
    [ATTR_GEN_AI_CONVERSATION_ID]: typeof conversation === 'string' ? conversation : conversation?.id,
    [ATTR_GEN_AI_SYSTEM_INSTRUCTIONS]: instructions ? toJson([{ type: 'text', content: instructions }]) : undefined,
    [ATTR_GEN_AI_INPUT_MESSAGES]: items && toJson(convertInput(items)),
    ...toolAttributes(body.tools, body.tool_choice),
  };
}
