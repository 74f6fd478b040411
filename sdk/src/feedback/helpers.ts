import type { FeedbackEvent } from '../records.ts';
import { changedCharRatio } from './edit-distance.ts';

/** One method for each thing that a user can do with an answer. */
export interface FeedbackHelpers<Result> {
  /** A user's later thumb replaces their earlier one. */
  thumb(value: 'up' | 'down', comment?: string): Result;
  /** Sends `after`, and the {@link changedCharRatio} of the two texts. */
  edited(before: string, after: string): Result;
  regenerated(): Result;
  copied(): Result;
  abandoned(): Result;
  score(name: string, value: number | boolean | string, comment?: string): Result;
}

/** Options of `feedbackOn()`. */
export interface FeedbackOptions {
  /** Who reacted. */
  userId?: string | undefined;
}

/** `send` builds the event itself, so that a bad argument fails there and not in the app. */
export function feedbackHelpers<Result>(
  traceId: string | undefined,
  options: FeedbackOptions | undefined,
  send: (build: () => FeedbackEvent) => Result,
): FeedbackHelpers<Result> {
  const about = { traceId, userId: options?.userId };
  const plain = (kind: 'regenerated' | 'copied' | 'abandoned') => () => send(() => ({ ...about, kind }));
  return {
    thumb: (value, comment) => send(() => ({ ...about, kind: 'thumb', value, comment })),
    edited: (before, after) =>
      send(() => ({
        ...about,
        kind: 'edited',
        changedCharRatio: changedCharRatio(before, after),
        editedOutput: after,
      })),
    regenerated: plain('regenerated'),
    copied: plain('copied'),
    abandoned: plain('abandoned'),
    score: (name, value, comment) => send(() => ({ ...about, kind: 'score', name, value, comment })),
  };
}
