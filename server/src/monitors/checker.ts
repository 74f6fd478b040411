import { type Checked, createChecker } from '../engine/checks.ts';
import type { Expectations } from '../engine/schemas.ts';
import type { Redactor } from '../ingest/redaction/redactor.ts';
import { answerText } from '../judges/trace-material.ts';
import { isConversation, textOf } from '../lib/messages.ts';
import { fold } from '../lib/text.ts';
import type { TraceDetail } from '../traces/schemas.ts';
import { excusingPlaceholders, masked, unmasked } from './placeholders.ts';
import type { MonitorDefinition } from './schemas.ts';

/** Part of an address or a number, such as "@acme.com" or "+44". A placeholder may hold it. */
const FRAGMENT = /^(?:\S*@\S*|[\d\s+().-]+)$/;

/** Returns nothing for a trace that has no answer. */
export type TraceChecker = (trace: TraceDetail, redactor: Redactor) => (Checked & { answer: string }) | undefined;

function answerIn(trace: TraceDetail, checkToolCalls: boolean): string | undefined {
  const { output, spans } = trace;
  const lastCall = spans.findLast(({ kind }) => kind === 'llm');
  // What a call said before it broke off is not its answer. An earlier call's failure may have been made good.
  const brokeOff = lastCall?.error || (lastCall ?? trace).cancelled;
  if (output === null || brokeOff) return undefined;
  const answer = answerText(output);
  if (!answer && (trace.failedSpans || trace.cancelled)) return undefined;
  const lastTurn = isConversation(output) && output.findLast(({ role }) => role === 'assistant');
  const onlyCallsTools = lastTurn && answer && !textOf(lastTurn);
  return onlyCallsTools && !checkToolCalls ? undefined : answer;
}

/** The expectations, spelled as a redacted and masked answer would spell them. */
function asRedacted(expect: Expectations, output: string, redactor: Redactor): Expectations {
  const folded = fold(output);
  const formIn = (phrase: string): string | undefined =>
    redactor
      .storedForms(phrase)
      .map(masked)
      .find((form) => folded.includes(fold(form)));
  const mayBeHidden = (phrase: string): boolean => FRAGMENT.test(phrase) && redactor.text(phrase) === phrase;
  return {
    ...expect,
    mustInclude: expect.mustInclude?.flatMap((phrase) => formIn(phrase) ?? (mayBeHidden(phrase) ? [] : phrase)),
    mustExclude: expect.mustExclude?.map((phrase) => formIn(phrase) ?? phrase),
  };
}

/** Throws when the schema is wrong. */
export function createTraceChecker(definition: MonitorDefinition): TraceChecker {
  const { outputSchema, textField, checkToolCalls } = definition;
  const checkPlain = createChecker(definition);
  const checkRedacted = createChecker({ textField, outputSchema: outputSchema && excusingPlaceholders(outputSchema) });

  return (trace, redactor) => {
    const answer = answerIn(trace, checkToolCalls);
    if (answer === undefined) return undefined;
    const { retrievedIds } = trace;
    const mustRetrieve = definition.expect.mustRetrieve?.map(
      (id) => redactor.storedForms(id).find((form) => retrievedIds?.includes(form)) ?? id,
    );
    const expect = { ...definition.expect, mustRetrieve };
    const output = masked(answer);
    if (output === answer) return { answer, ...checkPlain({ output, retrievedIds }, expect) };

    const { checks, wellFormed } = checkRedacted({ output, retrievedIds }, asRedacted(expect, output, redactor));
    return {
      answer,
      wellFormed,
      checks: checks.map((one) => ({ ...one, detail: one.detail && unmasked(one.detail) })),
    };
  };
}

/** The names of the deterministic checks that it asks for. */
export function checkNamesOf({ outputSchema, expect }: MonitorDefinition): string[] {
  return Object.entries({ outputSchema, ...expect }).flatMap(([name, value]) =>
    value === null || value === undefined || (Array.isArray(value) && !value.length) ? [] : [name],
  );
}
