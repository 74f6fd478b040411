import type { Collector, Reply } from '../endpoint.ts';
import { describeReply } from './reply.ts';
import type { Item, ModelResponse, Part, StreamEvent } from './wire.ts';

const LAST_EVENTS = new Set(['response.completed', 'response.incomplete', 'response.failed', 'error']);

/** The last event holds the whole response. The pieces before it are joined for a stream that never gets that far. */
export class EventCollector implements Collector {
  readonly #items = new Map<number, Item>();
  #response: ModelResponse = {};
  #lastReply: Reply | undefined;

  add(data: unknown): boolean {
    const event = Object(data) as StreamEvent;
    const { response, item, delta, output_index: index = 0 } = event;
    const type = event.error ? 'error' : (event.type ?? '');
    if (response) this.#response = { ...response };
    if (type === 'error') this.#response.error = event.error ?? { code: event.code, message: event.message };
    // Read at once, because the app and the stream() helper may change the objects that they are given.
    if (LAST_EVENTS.has(type)) this.#lastReply = this.#describe();
    if (item) this.#items.set(index, structuredClone(item));
    if (!delta) return Boolean(item?.call_id) || type.endsWith('.partial_image');

    if (!this.#items.has(index)) this.#items.set(index, { type: type.includes('reasoning') ? 'reasoning' : 'message' });
    extend(this.#items.get(index) ?? {}, event, delta);
    return true;
  }

  isFinished(): boolean {
    return this.#lastReply !== undefined;
  }

  reply(): Reply {
    return this.#lastReply ?? this.#describe();
  }

  /** A failed response has no output, and some servers leave it out of a completed one. */
  #describe(): Reply {
    const { output } = this.#response;
    return describeReply({ ...this.#response, output: output?.length ? output : [...this.#items.values()] });
  }
}

function extend(item: Item, event: StreamEvent, delta: string): void {
  const content = (): Part[] => (Array.isArray(item.content) ? item.content : (item.content = []));
  const append = (parts: Part[], index: number | undefined, type: string, field: 'text' | 'refusal'): void => {
    const part = (parts[Math.min(index ?? 0, parts.length)] ??= { type });
    part[field] = (part[field] ?? '') + delta;
  };
  switch (event.type) {
    case 'response.output_text.delta':
    case 'response.reasoning_text.delta':
      return append(content(), event.content_index, 'output_text', 'text');
    case 'response.refusal.delta':
      return append(content(), event.content_index, 'refusal', 'refusal');
    case 'response.reasoning_summary_text.delta':
      return append((item.summary ??= []), event.summary_index, 'summary_text', 'text');
    case 'response.function_call_arguments.delta':
      item.arguments = (item.arguments ?? '') + delta;
      return;
    case 'response.custom_tool_call_input.delta':
      item.input = (item.input ?? '') + delta;
  }
}
