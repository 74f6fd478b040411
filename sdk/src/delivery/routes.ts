export type RecordKind = 'traces' | 'feedback' | 'spans' | 'forwarded';

/** What a successful reply says that the server left out. */
export interface Refusals {
  count: number;
  messages: string[];
}

export interface Route {
  path: string;
  /** The JSON before and after a batch's records. */
  prefix: string;
  suffix: string;
  /** Gives `undefined` for a reply that is not this route's. */
  readReply(reply: object): Refusals | undefined;
}

function readNativeReply(reply: { rejected?: { message?: string }[] }): Refusals | undefined {
  if (!Array.isArray(reply.rejected)) return undefined;
  return { count: reply.rejected.length, messages: reply.rejected.map(({ message }) => String(message)) };
}

function readOtlpReply(reply: {
  partialSuccess?: { rejectedSpans?: number | string; errorMessage?: string };
}): Refusals {
  const count = Number(reply.partialSuccess?.rejectedSpans) || 0;
  return { count, messages: count > 0 ? [reply.partialSuccess?.errorMessage || 'no reason given'] : [] };
}

export const FEEDBACK_ROUTE: Route = { path: '/api/feedback', prefix: '[', suffix: ']', readReply: readNativeReply };

export const ROUTES: Record<RecordKind, Route> = {
  traces: { path: '/api/traces', prefix: '[', suffix: ']', readReply: readNativeReply },
  feedback: FEEDBACK_ROUTE,
  spans: {
    path: '/v1/traces',
    prefix:
      '{"resourceSpans":[{"resource":{"attributes":[]},"scopeSpans":[{"scope":{"name":"@goldtrace/sdk"},"spans":[',
    suffix: ']}]}]}',
    readReply: readOtlpReply,
  },
  // Other libraries' spans, each inside its own resource and scope.
  forwarded: { path: '/v1/traces', prefix: '{"resourceSpans":[', suffix: ']}', readReply: readOtlpReply },
};
