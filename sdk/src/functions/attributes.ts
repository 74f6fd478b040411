import type { Attributes } from '@opentelemetry/api';
import {
  ATTR_GEN_AI_AGENT_NAME,
  ATTR_GEN_AI_OPERATION_NAME,
  ATTR_GEN_AI_PROVIDER_NAME,
  ATTR_GEN_AI_REQUEST_MODEL,
  ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK,
  ATTR_GEN_AI_RETRIEVAL_DOCUMENTS,
  ATTR_GEN_AI_RETRIEVAL_QUERY_TEXT,
  ATTR_GEN_AI_TOOL_NAME,
} from '@opentelemetry/semantic-conventions/incubating';
import type { Report } from '../errors.ts';
import { jsonAttribute } from '../tracing/trace-options.ts';
import { usageAttributes } from '../tracing/usage.ts';
import type { RetrievedDocument, SpanFields, SpanKind } from './types.ts';

const OPERATIONS: Record<SpanKind, string | undefined> = {
  llm: 'chat',
  embedding: 'embeddings',
  tool: 'execute_tool',
  retrieval: 'retrieval',
  agent: 'invoke_agent',
  other: undefined,
};

export function kindAttributes(kind: SpanKind, name: string): Attributes {
  return {
    [ATTR_GEN_AI_OPERATION_NAME]: OPERATIONS[kind],
    [ATTR_GEN_AI_TOOL_NAME]: kind === 'tool' ? name : undefined,
    [ATTR_GEN_AI_AGENT_NAME]: kind === 'agent' ? name : undefined,
  };
}

/** A field that is left out gives `undefined`. */
export function fieldAttributes(kind: SpanKind, fields: SpanFields, report: Report): Attributes {
  const { input, output, documents, timeToFirstTokenMs } = fields;
  return {
    'goldtrace.input': jsonAttribute('input', input, report),
    'goldtrace.output': jsonAttribute('output', output, report),
    'goldtrace.retrieved_ids': fields.retrievedIds?.map(String),
    [ATTR_GEN_AI_RETRIEVAL_QUERY_TEXT]: kind === 'retrieval' && typeof input === 'string' ? input : undefined,
    [ATTR_GEN_AI_RETRIEVAL_DOCUMENTS]: jsonAttribute('documents', documents?.map(withoutExtras), report),
    [ATTR_GEN_AI_REQUEST_MODEL]: fields.model,
    [ATTR_GEN_AI_PROVIDER_NAME]: fields.provider,
    [ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK]: timeToFirstTokenMs == null ? undefined : timeToFirstTokenMs / 1000,
    ...usageAttributes(fields.usage ?? {}),
  };
}

/** A vector store's rows often carry their vectors too. */
function withoutExtras({ id, content, score, metadata }: RetrievedDocument): RetrievedDocument {
  return { id: id?.toString(), content, score, metadata };
}
