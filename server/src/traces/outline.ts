import { compareText } from '../lib/collections.ts';
import { toMicros } from '../lib/time.ts';
import type { StoredSpan } from './schemas.ts';

/** The parts that the spans of one trace play. */
export interface Outline {
  /** By start, and by id within one start, so that the order of arrival leaves no mark. */
  spans: StoredSpan[];
  /** Real calls of a model. */
  calls: StoredSpan[];
  /** The spans whose tokens and cost add up to the trace's. */
  counted: StoredSpan[];
  /** Calls for which no span reports usage. */
  unmeasuredCalls: number;
  /** The spans that speak for the trace, the best first. */
  speakers: StoredSpan[];
  /** The root, or what stands highest while it is missing. */
  top: StoredSpan;
  inputSpan: StoredSpan;
  outputSpan: StoredSpan;
}

export function isModelSpan({ kind }: Pick<StoredSpan, 'kind'>): boolean {
  return kind === 'llm' || kind === 'embedding';
}

const hasUsage = (span: StoredSpan): boolean => (span.inputTokens ?? span.outputTokens ?? span.costUsd) !== null;

type Step = (span: StoredSpan) => StoredSpan | undefined;

/** Nearest first. It stops at a span in `seen`, which also ends a loop of parents. */
function climb(from: StoredSpan | undefined, up: Step, seen = new Set<StoredSpan>()): StoredSpan[] {
  const path: StoredSpan[] = [];
  for (let span = from && up(from); span && !seen.has(span); span = up(span)) {
    seen.add(span);
    path.push(span);
  }
  return path;
}

/** A model span around another of its kind, with only plain spans between, is the same call seen by two libraries. */
function findWrappers(modelSpans: StoredSpan[], parentOf: Step): Map<StoredSpan, StoredSpan> {
  const wrappers = new Map<StoredSpan, StoredSpan>();
  const enclosing = new Map<StoredSpan, StoredSpan | undefined>();
  for (const span of modelSpans) {
    const path = climb(span, (at) =>
      at === span || (at.kind === 'other' && !enclosing.has(at)) ? parentOf(at) : undefined,
    );
    const last = path.at(-1);
    const around = last?.kind === 'other' ? enclosing.get(last) : last;
    for (const passed of path) if (passed.kind === 'other') enclosing.set(passed, around);
    if (around?.kind === span.kind) wrappers.set(span, around);
  }
  return wrappers;
}

function countCalls(spans: StoredSpan[], parentOf: Step): Pick<Outline, 'calls' | 'counted' | 'unmeasuredCalls'> {
  const modelSpans = spans.filter(isModelSpan);
  const wrappers = findWrappers(modelSpans, parentOf);
  const wrapperOf: Step = (span) => wrappers.get(span);
  const wrapping = new Set(wrappers.values());
  const calls = modelSpans.filter((span) => !wrapping.has(span));

  // The innermost report counts. A wrapper's does where nothing inside it has one.
  const measured = modelSpans.filter(hasUsage);
  const repeating = new Set<StoredSpan>();
  for (const span of measured) climb(span, wrapperOf, repeating);
  const counted = new Set(measured.filter((span) => !repeating.has(span)));
  const unmeasured = calls.filter((call) => ![call, ...climb(call, wrapperOf)].some((span) => counted.has(span)));
  return { calls, counted: [...counted], unmeasuredCalls: unmeasured.length };
}

export function outline(unordered: readonly StoredSpan[]): Outline {
  const [only] = unordered;
  if (!only) throw new Error('A trace has at least one span.');
  const spans = unordered
    .map((span) => ({ span, start: unordered.length > 1 ? toMicros(span.timestamp) : 0 }))
    .sort((a, b) => a.start - b.start || compareText(a.span.spanId, b.span.spanId))
    .map(({ span }) => span);
  const byId = new Map<string | null, StoredSpan>(spans.map((span) => [span.spanId, span]));
  const parentOf: Step = (span) => byId.get(span.parentSpanId);

  const usage = countCalls(spans, parentOf);
  const chats = usage.calls.filter(({ kind }) => kind === 'llm');
  const roots = spans.filter(({ parentSpanId }) => parentSpanId === null);
  const [aroundFirst, aroundLast] = [climb(chats[0], parentOf), climb(chats.at(-1), parentOf)];

  // The last chat gave the answer that the user rated, so its prompt version is the trace's.
  // The rounds of a tool loop may each be a root.
  const speakers = [...roots.toReversed(), ...chats.slice(-1), ...aroundLast, ...chats.toReversed(), ...spans];
  const asking = [...roots, ...aroundFirst.toReversed(), ...chats, ...spans];
  const answering = [...roots.toReversed(), ...aroundLast.toReversed(), ...chats.slice(-1)];
  // A failed call has no answer, and what an earlier step returned must not pass for one.
  const mayAnswer = chats.at(-1)?.error ? answering : [...answering, ...speakers];
  const top = roots.at(-1) ?? spans.find((span) => !parentOf(span)) ?? spans[0] ?? only;
  return {
    spans,
    ...usage,
    speakers,
    top,
    inputSpan: asking.find((span) => span.inputPreview !== null) ?? top,
    outputSpan: mayAnswer.find((span) => span.outputPreview !== null) ?? answering[0] ?? top,
  };
}
