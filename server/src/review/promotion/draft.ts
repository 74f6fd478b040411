import type { Project } from '../../access/principal.ts';
import type { Database } from '../../db/tables.ts';
import { withStandIns } from '../../ingest/redaction/stand-ins.ts';
import { AppError } from '../../lib/errors.ts';
import type { Json, JsonObject } from '../../lib/json.ts';
import { toMicros } from '../../lib/time.ts';
import { findPromptsByVersion } from '../../prompts/queries.ts';
import { readContents } from '../../traces/contents.ts';
import { getTrace } from '../../traces/queries.ts';
import type { TraceDetail } from '../../traces/schemas.ts';
import { catchUp } from '../queue/backlog.ts';
import { readItems } from '../queue/items.ts';
import type { CaseDraft, Promotion, SuggestedDraft } from '../schemas.ts';
import { readRetrieved, separateContext } from './context.ts';
import { suggestExpectations } from './suggestions.ts';
import { suppliedIn } from './supplied.ts';

export interface Source {
  trace: TraceDetail;
  draft: CaseDraft;
  groupId: string | null;
}

/** A framework notes them on its template's span, or on the chat. The latest are those of the answer. */
export async function variablesOfChild(
  db: Database,
  projectId: number,
  trace: TraceDetail,
): Promise<JsonObject | null> {
  const latestFirst = trace.spans.toSorted((a, b) => toMicros(b.timestamp) - toMicros(a.timestamp));
  const keys = latestFirst.map(({ spanId }) => ({ traceId: trace.traceId, spanId }));
  for await (const { payload } of readContents(db, projectId, keys)) if (payload.variables) return payload.variables;
  return null;
}

export async function readSource(db: Database, project: Project, traceId: string): Promise<Source> {
  const trace = await getTrace(db, project.id, traceId);
  const variables = trace.variables ?? (trace.spanCount > 1 ? await variablesOfChild(db, project.id, trace) : null);
  const prompts = trace.promptVersion ? await findPromptsByVersion(db, project.id, trace.promptVersion) : [];
  const supplied = suppliedIn(project, { input: trace.input, variables }, prompts);
  const [item] = await readItems(db, project.id, [traceId]);

  const liked = trace.thumbsUp > 0 && trace.thumbsDown === 0 && !item?.rank;
  const draft = withStandIns<CaseDraft>({
    ...separateContext(supplied, await readRetrieved(db, project.id, trace)),
    answer: liked ? 'good' : 'bad',
    knownFailure: liked ? null : trace.output,
  });
  return { trace, draft, groupId: item?.groupId ?? null };
}

export async function draftCase(db: Database, project: Project, traceId: string): Promise<SuggestedDraft> {
  await catchUp(db, project);
  const { trace, draft } = await readSource(db, project, traceId);
  return { ...draft, suggestions: await suggestExpectations(db, project.id, trace) };
}

export interface Content extends Pick<Promotion, 'expect'>, Omit<CaseDraft, 'context'> {
  frozen: boolean;
}

/** The draft with the reviewer's choices. */
export function contentOf({ trace, draft }: Source, promotion: Promotion): Content {
  // A reviewer may have copied a placeholder from the trace.
  const {
    input = draft.input,
    variables = draft.variables,
    answer = draft.answer,
    expect,
    ...given
  } = withStandIns(promotion);
  const frozen = given.context ? given.context === 'freeze' : Boolean(draft.context?.frozen);
  if (frozen && !draft.context)
    throw new AppError(
      'invalid_input',
      'context: this trace holds the text of no retrieved document, so there is nothing to freeze.',
    );
  const context = frozen && draft.context && { [given.contextVariable ?? draft.context.variable]: draft.context.value };
  const knownFailure: Json = answer === 'bad' ? withStandIns(trace.output) : null;
  return { input, variables: context ? { ...context, ...variables } : variables, expect, answer, knownFailure, frozen };
}
