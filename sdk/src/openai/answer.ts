import type { Attributes } from '@opentelemetry/api';
import {
  ATTR_GEN_AI_OUTPUT_MESSAGES,
  ATTR_GEN_AI_RESPONSE_FINISH_REASONS,
  ATTR_GEN_AI_RESPONSE_ID,
  ATTR_GEN_AI_RESPONSE_MODEL,
} from '@opentelemetry/semantic-conventions/incubating';
import type { ConventionMessage } from './parts.ts';

/** What chat completions and responses both say. Azure sends an empty id and model, which count as unknown. */
export function answerAttributes(reply: { id?: string; model?: string }, messages: ConventionMessage[]): Attributes {
  const finishReasons = messages.map((message) => message.finish_reason).filter((reason) => typeof reason === 'string');
  return {
    [ATTR_GEN_AI_RESPONSE_ID]: reply.id || undefined,
    [ATTR_GEN_AI_RESPONSE_MODEL]: reply.model || undefined,
    [ATTR_GEN_AI_RESPONSE_FINISH_REASONS]: finishReasons.length > 0 ? finishReasons : undefined,
    [ATTR_GEN_AI_OUTPUT_MESSAGES]: messages.length > 0 ? JSON.stringify(messages) : undefined,
  };
}
