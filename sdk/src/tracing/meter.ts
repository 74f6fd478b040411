import type { Attributes } from '@opentelemetry/api';
import {
  ATTR_GEN_AI_OPERATION_NAME,
  ATTR_GEN_AI_PROVIDER_NAME,
  ATTR_GEN_AI_REQUEST_MODEL,
  ATTR_GEN_AI_RESPONSE_MODEL,
} from '@opentelemetry/semantic-conventions/incubating';
import type { SpanData } from './otlp.ts';
import { usageIn, type Usage } from './usage.ts';

/** One model call of a draw, which the server prices. */
export interface ModelCall extends Usage {
  kind: 'llm' | 'embedding';
  model?: string | undefined;
  provider?: string | undefined;
}

const KINDS: Record<string, ModelCall['kind'] | undefined> = { chat: 'llm', embeddings: 'embedding' };

/** Notes the model calls of one draw. The server cannot read them from its trace, which may never be sent. */
export class Meter {
  readonly calls: ModelCall[] = [];
  /** Of whichever clients traced the draw. */
  readonly queues = new Set<{ settle(): Promise<unknown> }>();
  /** The app's own trace ids of what it gave to `record()`, where a resend counts once. */
  readonly recorded = new Set<string>();
  /** Spans with a call of this kind inside, whose own usage would count it again. */
  readonly #around = { llm: new Set<string | undefined>(), embedding: new Set<string | undefined>() };

  add(span: SpanData): void {
    const attributes = Object.assign({}, ...span.attributes) as Attributes;
    const text = (name: string): string | undefined => attributes[name]?.toString() || undefined;
    const kind = KINDS[text(ATTR_GEN_AI_OPERATION_NAME) ?? ''];
    for (const [inner, spans] of Object.entries(this.#around))
      if (kind === inner || spans.has(span.spanId)) spans.add(span.parentSpanId);
    if (!kind || this.#around[kind].has(span.spanId)) return;

    const usage = usageIn(attributes);
    // A refused call is not billed, and must not make the cost of the whole answer unknown.
    if (span.status.code && usage.inputTokens === undefined) return;
    if (kind === 'embedding' && usage.inputTokens !== undefined) usage.outputTokens ??= 0;
    const model = text(ATTR_GEN_AI_RESPONSE_MODEL) ?? text(ATTR_GEN_AI_REQUEST_MODEL);
    this.calls.push({ kind, model, provider: text(ATTR_GEN_AI_PROVIDER_NAME), ...usage });
  }
}
