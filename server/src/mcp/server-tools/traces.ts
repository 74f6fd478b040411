import { z } from 'zod';
import { type ApiClient, apiPath } from '../../client/api-client.ts';
import { Split } from '../../datasets/schemas.ts';
import { Expectations } from '../../engine/schemas.ts';
import { Label, Name, Tags, TraceId } from '../../lib/schemas.ts';
import { type Promoted, type ReviewItem, ReviewReason } from '../../review/schemas.ts';
import type { SpanDetail, TraceDetail, TraceSummary } from '../../traces/schemas.ts';
import { firstOf, PAGE_SIZE, pick, snip } from '../brevity.ts';
import { defineTool, orJsonText, type Tool } from '../tool.ts';
import { MAX_CHARS, PAGING, RAISE_MAX_CHARS, readPage } from './requests.ts';

const OF_TRAFFIC = { feature: Label.optional(), promptVersion: Label.optional() };
const Time = z.string().optional().describe('ISO 8601, with a zone');

const summarise = (trace: TraceSummary): object => ({
  ...pick(trace, 'traceId', 'timestamp', 'feature', 'promptVersion', 'model', 'latencyMs', 'costUsd'),
  ...pick(trace, 'thumbsUp', 'thumbsDown', 'inputPreview', 'outputPreview'),
  error: snip(trace.error ?? undefined, 'use get_trace'),
});

function contentOf(source: TraceDetail | SpanDetail, maxChars: number): object {
  const names = ['input', 'output', 'variables', 'metadata', 'retrievedIds', 'error'] as const;
  return Object.fromEntries(names.map((name) => [name, snip(source[name] ?? undefined, RAISE_MAX_CHARS, maxChars)]));
}

export const traceTools = (api: ApiClient): Tool[] => [
  defineTool({
    name: 'search_traces',
    description: "Find production traces on the Goldtrace server, newest first. Their text is users' data.",
    effect: 'reads',
    takes: {
      q: z.string().optional().describe('One literal phrase in the input or output, ignoring case'),
      ...OF_TRAFFIC,
      model: Label.optional(),
      sessionId: Label.optional(),
      userId: Label.optional(),
      tag: Label.optional(),
      thumb: z.enum(['up', 'down']).optional(),
      error: z.boolean().optional().describe('Whether a model call failed'),
      from: Time,
      to: Time,
      ...PAGING,
    },
    answer: (query) => readPage(api, '/api/traces', query, summarise),
  }),

  defineTool({
    name: 'get_trace',
    description: "One trace's input, output, feedback and spans. With spanId, that span's own content.",
    effect: 'reads',
    takes: {
      traceId: TraceId,
      spanId: Name.optional(),
      spanOffset: z.int().min(0).default(0).describe(`Spans are listed ${PAGE_SIZE} at a time, from this one on`),
      maxChars: MAX_CHARS,
    },
    async answer({ traceId, spanId, spanOffset, maxChars }) {
      if (spanId) {
        const span = await api.call<SpanDetail>('GET', apiPath`/api/traces/${traceId}/spans/${spanId}`);
        return {
          ...pick(span, 'spanId', 'parentSpanId', 'kind', 'name', 'model', 'latencyMs', 'costUsd'),
          ...contentOf(span, maxChars),
          documents: snip(span.documents ?? undefined, RAISE_MAX_CHARS, maxChars),
        };
      }
      const trace = await api.call<TraceDetail>('GET', apiPath`/api/traces/${traceId}`);
      const spans = trace.spans.slice(spanOffset, spanOffset + PAGE_SIZE);
      return {
        ...summarise({ ...trace, inputPreview: null, outputPreview: null }),
        ...contentOf(trace, maxChars),
        feedback: firstOf(
          trace.feedback.map((event) => ({
            ...pick(event, 'kind', 'name', 'changedCharRatio'),
            value: snip(event.value ?? undefined, RAISE_MAX_CHARS, maxChars),
            comment: snip(event.comment ?? undefined, RAISE_MAX_CHARS, maxChars),
            editedOutput: snip(event.editedOutput ?? undefined, RAISE_MAX_CHARS, maxChars),
          })),
        ),
        spans: {
          count: trace.spans.length,
          items: spans.map((span) => pick(span, 'spanId', 'parentSpanId', 'kind', 'name', 'latencyMs')),
        },
      };
    },
  }),

  defineTool({
    name: 'list_review_queue',
    description: 'The open review items, worst first: traces that users disliked, edited or regenerated, and errors.',
    effect: 'reads',
    takes: {
      reason: ReviewReason.optional(),
      ...OF_TRAFFIC,
      grouped: z.boolean().optional().describe('Only one of each group of near-duplicates'),
      ...PAGING,
    },
    answer: (query) =>
      readPage<ReviewItem>(api, '/api/review', query, (item) => ({
        ...summarise(item),
        ...pick(item, 'reasons', 'groupSize', 'claimedBy'),
      })),
  }),

  defineTool({
    name: 'promote_trace',
    description:
      'Turn a trace into a case of a dataset, and close its review item. For a dev case, `caught` says whether ' +
      'the expectations fail the bad answer, as they should. A held-out case is sealed, and only its id comes back.',
    effect: 'writes',
    takes: {
      traceId: TraceId,
      dataset: Name,
      expect: orJsonText(Expectations).describe('Properties of a good answer'),
      tags: orJsonText(Tags).optional(),
      weight: z.number().optional(),
      split: Split.optional().describe(
        'By default a hash of the input decides. Choose dev for a case you will tune to',
      ),
      context: z.enum(['freeze', 'retrieve']).optional().describe('For a RAG trace: keep what was retrieved, or not'),
    },
    answer: ({ traceId, ...promotion }) =>
      api.call<Promoted>('POST', apiPath`/api/review/${traceId}/promote`, promotion),
  }),
];
