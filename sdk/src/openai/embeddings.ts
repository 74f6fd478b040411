import {
  ATTR_GEN_AI_EMBEDDINGS_DIMENSION_COUNT,
  ATTR_GEN_AI_REQUEST_MODEL,
  ATTR_GEN_AI_RESPONSE_MODEL,
  GEN_AI_OPERATION_NAME_VALUE_EMBEDDINGS,
} from '@opentelemetry/semantic-conventions/incubating';
import { toJson } from '../json.ts';
import type { Endpoint, Maybe, RequestBody } from './endpoint.ts';
import { reportedFailure, unexpectedReply, type ProviderError } from './provider-error.ts';

interface EmbeddingRequest extends RequestBody {
  input?: unknown;
  dimensions?: number;
}

interface EmbeddingList {
  model?: string;
  data?: unknown;
  usage?: Maybe<{ prompt_tokens?: Maybe<number>; total_tokens?: Maybe<number> }>;
  error?: Maybe<ProviderError>;
}

/** The vectors are left out: they are large, and tell a reader nothing. */
export const embeddings: Endpoint = {
  operation: GEN_AI_OPERATION_NAME_VALUE_EMBEDDINGS,
  helpers: [],
  describeRequest: ({ model, input, dimensions }: EmbeddingRequest) => ({
    [ATTR_GEN_AI_REQUEST_MODEL]: model,
    [ATTR_GEN_AI_EMBEDDINGS_DIMENSION_COUNT]: dimensions,
    'goldtrace.input': toJson(input),
  }),
  describeReply(reply) {
    const { model, data, usage, error } = Object(reply) as EmbeddingList;
    return {
      attributes: { [ATTR_GEN_AI_RESPONSE_MODEL]: model || undefined },
      // Some compatible servers give only the total, which for an embedding is the input.
      usage: { inputTokens: usage?.prompt_tokens ?? usage?.total_tokens },
      failure: error
        ? reportedFailure(error)
        : Array.isArray(data)
          ? undefined
          : unexpectedReply('a list of embeddings'),
    };
  },
};
