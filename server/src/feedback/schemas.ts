import { z } from 'zod';
import { AnyJson, AnyObject, ForeignId, Label, rounded, Timestamp, TraceId } from '../lib/schemas.ts';

const common = {
  traceId: TraceId,
  id: Label.nullish(),
  userId: ForeignId.nullish(),
  timestamp: Timestamp.nullish(),
  comment: z.string().max(20_000).nullish(),
  /** The span that it is about, if not the whole trace. */
  spanId: Label.nullish(),
  metadata: AnyObject.nullish(),
};

export const FeedbackEvent = z.discriminatedUnion('kind', [
  z.strictObject({ ...common, kind: z.literal('thumb'), value: z.enum(['up', 'down']) }),
  z.strictObject({
    ...common,
    kind: z.literal('edited'),
    changedCharRatio: z.preprocess(rounded, z.number().min(0).max(1)),
    editedOutput: AnyJson.optional(),
  }),
  z.strictObject({ ...common, kind: z.enum(['regenerated', 'copied', 'abandoned']) }),
  z
    .strictObject({
      ...common,
      kind: z.literal('score'),
      traceId: TraceId.nullish(),
      sessionId: ForeignId.nullish(),
      name: Label,
      value: z.preprocess(
        rounded,
        z.union([z.number(), z.boolean(), z.string().max(20_000)], 'must be a number, a boolean or text'),
      ),
    })
    .refine(({ traceId, sessionId }) => traceId ?? sessionId, { path: ['traceId'], error: 'or sessionId is required' }),
]);
export type FeedbackEvent = z.infer<typeof FeedbackEvent>;

export const FeedbackKind = z.enum(['thumb', 'edited', 'regenerated', 'copied', 'abandoned', 'score']);
export type FeedbackKind = z.infer<typeof FeedbackKind>;

export const StoredFeedback = z.object({
  id: z.string(),
  kind: FeedbackKind,
  userId: z.string().nullable(),
  timestamp: z.string(),
  name: z.string().nullable(),
  value: AnyJson,
  comment: z.string().nullable(),
  changedCharRatio: z.number().nullable(),
  editedOutput: AnyJson,
  spanId: z.string().nullable(),
  metadata: AnyObject.nullable(),
});
export type StoredFeedback = z.infer<typeof StoredFeedback>;

export const SessionParams = z.object({ sessionId: Label });
