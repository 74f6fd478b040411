import type { Collector, Reply } from '../endpoint.ts';
import { describeReply } from './reply.ts';
import type { Choice, Completion, FunctionCall, Message, ToolCall } from './wire.ts';

interface Draft extends Choice {
  index: number;
  message: Message & { content: string; refusal: string; tool_calls: ToolCall[] };
}

/** Joins the chunks of a chat stream into the completion that the same call would have returned whole. */
export class ChunkCollector implements Collector {
  readonly #completion: Completion = {};
  readonly #drafts = new Map<number, Draft>();

  add(data: unknown): boolean {
    const chunk = Object(data) as Completion;
    const completion = this.#completion;
    // Azure's first chunk has an empty id and model. Gemini repeats a running usage, so the last one counts.
    completion.id ||= chunk.id;
    completion.model ||= chunk.model;
    completion.usage = chunk.usage ?? completion.usage;
    completion.error ??= chunk.error;

    let hasOutput = false;
    for (const { index = 0, delta, finish_reason: finishReason, error } of chunk.choices ?? []) {
      const draft = this.#draftAt(index);
      if (finishReason) draft.finish_reason = finishReason;
      draft.error ??= error;
      if (delta && addDelta(draft, delta)) hasOutput = true;
    }
    return hasOutput;
  }

  isFinished(): boolean {
    return this.#drafts.size > 0 && [...this.#drafts.values()].every((draft) => draft.finish_reason);
  }

  reply(): Reply {
    return describeReply({
      ...this.#completion,
      choices: [...this.#drafts.values()].sort((a, b) => a.index - b.index),
    });
  }

  #draftAt(index: number): Draft {
    let draft = this.#drafts.get(index);
    if (!draft) this.#drafts.set(index, (draft = { index, message: { content: '', refusal: '', tool_calls: [] } }));
    return draft;
  }
}

export function isUsageChunk(data: unknown): boolean {
  const chunk = data as Completion | undefined;
  return Boolean(chunk?.usage) && !chunk?.choices?.length && !chunk?.error;
}

/** Says whether the delta held output. The usual first one has only a role. */
function addDelta(draft: Draft, delta: Message): boolean {
  const { message } = draft;
  const { content, refusal, tool_calls: toolCalls, function_call: functionCall, audio } = delta;
  const text = Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : content;
  message.content += text || audio?.transcript || '';
  message.refusal += refusal ?? '';
  if (functionCall) message.function_call = extendCall(message.function_call, functionCall);
  for (const piece of toolCalls ?? []) addToolPiece(message.tool_calls, piece);
  // An audio answer can end with its expiry time in place of a finish reason.
  if (audio?.expires_at) draft.finish_reason ??= 'stop';
  return Boolean(
    text || refusal || toolCalls?.length || functionCall || audio || delta.reasoning || delta.reasoning_content,
  );
}

/** Some servers leave out the index, so a new id also starts a new call. */
function addToolPiece(calls: ToolCall[], { index, id, function: call, custom }: ToolCall): void {
  let draft = calls.findLast((known) => known.index === index && (!id || !known.id || known.id === id));
  if (!draft) calls.push((draft = { index }));
  draft.id ||= id;
  draft.function = extendCall(draft.function, call ?? { name: custom?.name, arguments: custom?.input });
}

function extendCall(known: FunctionCall | null | undefined, piece: FunctionCall): FunctionCall {
  return { name: known?.name || piece.name, arguments: (known?.arguments ?? '') + (piece.arguments ?? '') };
}
