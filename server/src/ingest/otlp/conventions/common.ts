import type { Json, JsonObject } from '../../../lib/json.ts';
import { label, labels, text } from '../attributes.ts';
import type { Convention, SpanContext } from '../convention.ts';

const ABORT = /\b(?:AbortError|APIUserAbortError|CancelledError)\b/;
/** The errors of OpenAI's and Anthropic's clients have no name of their own, so only their text tells. */
const ABORT_MESSAGE = /^(?:\w*Error: )?(?:Request|This operation) was aborted\.?(?:\n|$)/;

const exceptionOf = ({ events }: SpanContext): JsonObject =>
  events.findLast(({ name }) => name === 'exception')?.attributes ?? {};

/** Apps spell their own keys as they like: `userId`, `user_id` or `user-id`. */
function inMetadata({ metadata }: SpanContext, ...names: string[]): Json {
  const keys = Object.keys(metadata);
  if (!keys.length) return null;
  const found = names.flatMap((name) => keys.find((key) => key.replace(/[_.-]/g, '').toLowerCase() === name) ?? []);
  return found[0] === undefined ? null : (metadata[found[0]] ?? null);
}

/** OpenTelemetry's general attributes, and the keys of an app's metadata where nothing else says. */
export const common: Convention = {
  applies: () => true,
  feature: (_attributes, span) => label(inMetadata(span, 'feature')),
  promptVersion: (_attributes, span) => label(inMetadata(span, 'promptversion')),
  tags: (_attributes, span) => labels(inMetadata(span, 'tags')),
  environment: (attributes) => attributes.take(label, 'deployment.environment.name', 'deployment.environment'),
  sessionId: (attributes, span) =>
    attributes.take(label, 'session.id', 'gen_ai.conversation.id') ??
    label(inMetadata(span, 'sessionid', 'langfusesessionid', 'conversationid', 'threadid')),
  userId: (attributes, span) =>
    attributes.take(label, 'user.id', 'enduser.id') ?? label(inMetadata(span, 'userid', 'langfuseuserid')),

  error(attributes, span) {
    // The conventions set this attribute only on a span that ended in an error.
    const type = label(attributes.peek('error.type') ?? null);
    if (span.failure === undefined && !type) return undefined;
    return span.failure || text(exceptionOf(span)['exception.message'] ?? null) || type || 'Error';
  },
  cancelled: (attributes, span) =>
    ABORT_MESSAGE.test(span.error ?? '') ||
    [attributes.peek('error.type'), span.failure !== undefined && exceptionOf(span)['exception.type']].some(
      (type) => typeof type === 'string' && ABORT.test(type),
    ),
};
