import type { Project } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import type { Prompt } from '../engine/schemas.ts';
import { textsIn } from '../lib/json.ts';
import { isConversation, textOf } from '../lib/messages.ts';
import { findPromptsByVersion } from '../prompts/queries.ts';
import { readTraces } from '../traces/queries.ts';
import { suppliedIn } from './promotion/supplied.ts';

export interface Question {
  traceId: string;
  /** All that the user supplied. Null when the trace holds none of it. */
  text: string | null;
  /** Of a conversation, only the user's last message. */
  latest: string;
}

/** What was asked in each of these traces, without the app's own wording where that can be told apart. */
export async function* readQuestions(db: Database, project: Project, traceIds: string[]): AsyncGenerator<Question> {
  const prompts = new Map<string, Pick<Prompt, 'messages'>[]>();
  for await (const trace of readTraces(db, project.id, traceIds)) {
    const version = trace.promptVersion ?? '';
    if (version && !prompts.has(version)) prompts.set(version, await findPromptsByVersion(db, project.id, version));
    const { input } = suppliedIn(project, trace, prompts.get(version) ?? []);
    // An empty message is no input for a case, but it is what the user sent.
    const isKnown = input !== null || trace.inputPreview !== null;
    const turns = isConversation(input)
      ? input.map((message) => textOf(message) || textsIn(message).join('\n'))
      : [textsIn(input).join('\n')];
    yield { traceId: trace.traceId, text: isKnown ? turns.join('\n') : null, latest: turns.at(-1) ?? '' };
  }
}
