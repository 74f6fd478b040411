import { randomBytes } from 'node:crypto';
import type { Split } from '../datasets/schemas.ts';
import { sha256 } from '../lib/hashes.ts';

// An instrumented app sends a draw's input straight back as a trace. Ingest knows such a trace by the
// start of its id alone, so that holds in any project, at any later time, and without a query.

const MARKS: Record<Split, string> = { dev: '901d7ace0de0ca', 'held-out': '901d7ace5ea1ed' };
const FAMILY_LENGTH = 24;
const TRACE_ID_LENGTH = 32;

export function splitOfDrawTrace(traceId: string): Split | undefined {
  return traceId.startsWith(MARKS.dev) ? 'dev' : traceId.startsWith(MARKS['held-out']) ? 'held-out' : undefined;
}

/** How the trace ids of one case's draws in one run begin. */
export function drawFamily(split: Split, runId: string, caseId: string): string {
  return (MARKS[split] + sha256(runId + caseId)).slice(0, FAMILY_LENGTH);
}

export function drawFamilyOf(traceId: string): string | undefined {
  return splitOfDrawTrace(traceId) && traceId.slice(0, FAMILY_LENGTH);
}

/** A W3C trace context. A held-out one is not sampled, so that the app's other backends do not get it either. */
export function newTraceparent(split: Split, runId: string, caseId: string): string {
  const random = randomBytes(12).toString('hex');
  const traceId = (drawFamily(split, runId, caseId) + random).slice(0, TRACE_ID_LENGTH);
  return `00-${traceId}-${random.slice(-16)}-${split === 'dev' ? '01' : '00'}`;
}

/** They are dropped without a word, since an app can do nothing about it. */
export function withoutSealed<Row extends { traceId: string | null }>(rows: Row[]): Row[] {
  return rows.filter(({ traceId }) => !traceId?.startsWith(MARKS['held-out']));
}
