import type { Database } from '../db/tables.ts';
import type { Question } from '../engine/judge.ts';
import { asText, type Json } from '../lib/json.ts';
import { answerOf, isConversation } from '../lib/messages.ts';
import { digestOf } from '../privacy/tombstones.ts';
import { readRetrievals } from '../traces/contents.ts';
import type { TraceDetail } from '../traces/schemas.ts';

/** What checks and judges read of a trace's output. An agent's may list its tool calls before its answer. */
export function answerText(output: Json): string {
  const last = isConversation(output) && (output.findLast(({ role }) => role === 'assistant') ?? output.at(-1));
  return last ? answerOf(last) : asText(output ?? '');
}

/** What a judge, or a person in its place, is shown of a production trace. */
export async function materialOfTrace(
  db: Database,
  projectId: number,
  trace: TraceDetail,
): Promise<Omit<Question, 'criterion'>> {
  const { input, output } = trace;
  const context: Json[] = [];
  for await (const { payload } of readRetrievals(db, projectId, trace))
    context.push(
      ...(payload.documents ?? []).flatMap(({ id, content }) => (content === null ? [] : [{ id, content }])),
    );
  return { input, ...(context.length > 0 && { context }), output: answerText(output) };
}

/** By these, erasing a user finds what was made from their trace, also once that has expired. */
export function userDigestsOf({ spans }: TraceDetail): string[] {
  return [...new Set(spans.flatMap(({ userId }) => userId ?? []))].map((id) => digestOf('user', id));
}
