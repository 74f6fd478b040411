import type { Project } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { redactorOf } from '../ingest/redaction/redactor.ts';
import { answerText } from '../judges/trace-material.ts';
import type { JsonObject } from '../lib/json.ts';
import { type Message, textOf } from '../lib/messages.ts';
import { findPromptsByVersion } from '../prompts/queries.ts';
import type { PromptVersion } from '../prompts/schemas.ts';
import { readRetrieved } from '../review/promotion/context.ts';
import { conversationIn } from '../review/promotion/conversation.ts';
import { variablesOfChild } from '../review/promotion/draft.ts';
import { matchPrompt } from '../review/promotion/supplied.ts';
import { getSpan, getTrace } from '../traces/queries.ts';
import type { SpanDetail, TraceSummary } from '../traces/schemas.ts';
import { recordedParams } from './recorded-params.ts';
import { isPlainText, recoverPrompt } from './recovered-prompt.ts';
import type { PlaygroundSource, ShownAnswer } from './schemas.ts';

const MAX_CALLS = 200;

export function shownAnswer(call: Pick<SpanDetail, 'output'> & Partial<SpanDetail>): ShownAnswer {
  const { output, model = null, latencyMs = null, inputTokens = null, outputTokens = null, costUsd = null } = call;
  return {
    ...{ model, latencyMs, inputTokens, outputTokens, costUsd, checks: [], problem: call.error ?? null },
    output: output === null ? null : answerText(output),
  };
}

/** A trace names a version but no prompt. `likely` is the one named like its feature, or else the only one. */
export async function findPromptsOfTrace(
  db: Database,
  projectId: number,
  { feature, promptVersion }: Pick<TraceSummary, 'feature' | 'promptVersion'>,
): Promise<{ all: PromptVersion[]; likely: PromptVersion | undefined }> {
  const all = promptVersion ? await findPromptsByVersion(db, projectId, promptVersion) : [];
  return { all, likely: all.find(({ name }) => name === feature || all.length === 1) };
}

/** What follows the prompt, as a case would hold it. Unlike a case, it keeps the tool calls after the user's last word. */
function asInput(turns: Message[]): PlaygroundSource['input'] {
  const [first] = turns;
  if (!first) return {};
  return turns.length === 1 && first.role === 'user' && isPlainText(first) ? textOf(first) : turns;
}

function splitByStored(
  project: Project,
  prompts: PromptVersion[],
  conversation: Message[],
  variables: JsonObject | null,
): (Pick<PlaygroundSource, 'input' | 'variables'> & { prompt: PromptVersion }) | undefined {
  for (const prompt of prompts) {
    const match = matchPrompt(prompt.messages, conversation, variables, redactorOf(project));
    if (!match) continue;
    const rest = conversation.slice(prompt.messages.length);
    if (!rest.length) return { prompt, input: match.input ?? {}, variables };
    const input = match.input ?? variables?.input;
    // As text, the next turn would fill {{input}} and not follow the prompt.
    return input === undefined
      ? { prompt, input: asInput(rest), variables }
      : { prompt, input: rest, variables: { ...variables, input } };
  }
  return undefined;
}

/** One model call of a trace, split into a prompt and what it was given, so that an unedited draft sends the same again. */
export async function openTrace(
  db: Database,
  project: Project,
  traceId: string,
  spanId: string | undefined,
): Promise<Partial<PlaygroundSource>> {
  const trace = await getTrace(db, project.id, traceId);
  const chats = trace.spans.filter(({ kind }) => kind === 'llm');
  const measured = chats.filter(({ counted }) => counted);
  // A call that failed reports no usage, and is the likeliest to be tried again.
  const calls = (measured.length ? measured : chats).toSorted(
    (a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp),
  );
  const asked = spanId ? await getSpan(db, project.id, traceId, spanId) : undefined;
  const last = calls.at(-1);
  // The last call gave the answer.
  const span = asked?.kind === 'llm' || !last ? asked : await getSpan(db, project.id, traceId, last.spanId);
  const call = span && span.input !== null ? span : trace;
  const variables = call.variables ?? trace.variables ?? (await variablesOfChild(db, project.id, trace));

  const { all, likely } = await findPromptsOfTrace(db, project.id, {
    feature: call.feature ?? trace.feature,
    promptVersion: call.promptVersion ?? trace.promptVersion,
  });
  const conversation = conversationIn(call.input);
  const params = recordedParams(call.input, span?.attributes ?? {});
  const found = {
    original: shownAnswer(call),
    calls: calls.slice(-MAX_CALLS),
    spanId: span?.spanId ?? null,
  };

  // Many apps record only what the user said, and then there is nothing to hold a stored prompt against.
  const isWhole = conversation?.some(({ role }) => role !== 'user') ?? false;
  const stored =
    (conversation && splitByStored(project, likely ? [likely, ...all] : all, conversation, variables)) ??
    (likely && !isWhole ? { prompt: likely, input: call.input ?? {}, variables } : undefined);
  if (stored)
    return { ...found, ...stored, prompt: { ...stored.prompt, params: { ...params, ...stored.prompt.params } } };

  const { documents } = await readRetrieved(db, project.id, trace);
  const { messages, rest, ...recovered } = recoverPrompt(project, conversation ?? [], variables, documents);
  return {
    ...found,
    prompt: {
      name: call.feature ?? trace.feature,
      version: null,
      messages,
      provider: null,
      model: call.model ?? '',
      params,
    },
    input: conversation ? asInput(rest) : (call.input ?? {}),
    variables: recovered.variables,
  };
}
