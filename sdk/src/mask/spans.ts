import type { Attributes, AttributeValue } from '@opentelemetry/api';
import type { SpanData } from '../tracing/otlp.ts';
import type { Masker } from './masker.ts';

/** The hook sees a field under one name, whether it left through a span or through `record()`. */
const FIELDS = new Map([
  ['gen_ai.input.messages', 'input'],
  ['gen_ai.system_instructions', 'input'],
  ['gen_ai.retrieval.query.text', 'input'],
  ['gen_ai.tool.call.arguments', 'input'],
  ['goldtrace.input', 'input'],
  ['openai.request.prompt', 'input'],
  ['gen_ai.output.messages', 'output'],
  ['gen_ai.tool.call.result', 'output'],
  ['goldtrace.output', 'output'],
  ['openai.response.steps', 'output'],
  ['gen_ai.retrieval.documents', 'documents'],
  ['goldtrace.retrieved_ids', 'retrievedIds'],
  ['goldtrace.metadata', 'metadata'],
  ['goldtrace.variables', 'variables'],
  ['goldtrace.tags', 'tags'],
  ['session.id', 'sessionId'],
  ['user.id', 'userId'],
  ['gen_ai.tool.name', 'name'],
  ['gen_ai.agent.name', 'name'],
  ['error.type', 'error'],
  ['exception.message', 'error'],
  ['exception.stacktrace', 'error'],
]);

/** What tells the server a span's kind, model and price. Any attribute that is not listed is masked. */
const LABELS = new Set([
  ...['goldtrace.feature', 'goldtrace.prompt_version', 'deployment.environment.name'],
  ...['gen_ai.operation.name', 'gen_ai.provider.name', 'gen_ai.system', 'gen_ai.request.model'],
  ...['gen_ai.response.model', 'gen_ai.response.finish_reasons'],
  ...['openinference.span.kind', 'llm.model_name', 'llm.system', 'llm.provider', 'embedding.model_name'],
  ...['ai.operationId', 'ai.model.id', 'ai.model.provider', 'ai.response.model'],
  ...['traceloop.span.kind', 'llm.request.type'],
  ...['langfuse.observation.type', 'langfuse.observation.model.name', 'langfuse.observation.usage_details'],
]);
const MEASUREMENTS = /^(gen_ai|llm\.(token_count|usage)|ai\.(usage|response))\./;
const PLAIN_NAME = /^[\w.]+$/;

export function maskSpan(span: SpanData, masker: Masker): SpanData {
  const { name, status, attributes, events } = span;
  return {
    ...span,
    name: masker.text(name, ['name']),
    status: status.message ? { code: status.code, message: masker.text(String(status.message), ['error']) } : status,
    attributes: attributes.map((group) => maskAttributes(group, masker)),
    events: events.map((event) => ({
      time: event.time,
      name: event.name === 'exception' ? event.name : masker.text(event.name, ['name']),
      attributes: maskAttributes(event.attributes ?? {}, masker),
    })),
  };
}

export function maskAttributes(attributes: Attributes, masker: Masker): Attributes {
  const masked: Attributes = {};
  for (const [name, value] of Object.entries(attributes)) {
    const isKept = LABELS.has(name) || (typeof value === 'number' && MEASUREMENTS.test(name));
    // Some libraries flatten an app's metadata into attribute names.
    const maskedName = PLAIN_NAME.test(name) ? name : masker.text(name, ['name']);
    masked[maskedName] = isKept ? value : (maskValue(value, [FIELDS.get(name) ?? name], masker) as AttributeValue);
  }
  return masked;
}

function maskValue(value: unknown, path: string[], masker: Masker): unknown {
  if (Array.isArray(value)) return value.map((item) => maskValue(item, path, masker));
  if (value == null || typeof value === 'boolean') return value;
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  const masked = masker.text(text, path);
  return masked === text ? value : masked;
}
