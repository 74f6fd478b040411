import type {
  CaseDraft,
  Claim,
  Dismissed,
  Promoted,
  Promotion,
  Proposal,
  ReviewItem,
  ReviewReason,
  RubricDraft,
  RubricRequest,
  SampleKind,
  SuggestedDraft,
  Suggestion,
  Trial,
  TrialRequest,
  Undoing,
} from '../../../server/src/review/schemas.ts';
import { request } from '../api/client.ts';
import { one, type One, paged, type Paged, posted } from '../api/query-options.ts';
import type { Page } from '../api/types.ts';
import { type Params, path, withParams } from '../lib/url.ts';

export type { CaseDraft, Promoted, Promotion, ReviewReason, RubricDraft, SampleKind, Suggestion, Trial };

/** A line of the queue, or of the sampler's proposals. */
export type Entry = ReviewItem | Proposal;

export const reviewQueries = {
  queue: (params: Params): Paged<Entry> => ({
    ...paged<Entry>('/review', params),
    // It shows what other reviewers take and settle, and an empty queue waits for its first item.
    refetchInterval: ({ state }) => (state.data?.pages[0]?.items.length ? 15_000 : 2000),
  }),
  /** Never from the cache, where it might have been closed since. */
  item: (params: Params): One<Page<Entry>> => ({ ...one<Page<Entry>>(withParams('/review', params)), gcTime: 0 }),
  proposals: (params: Params): Paged<Entry> => ({
    ...paged<Entry>('/review-samples', params),
    refetchOnWindowFocus: false,
  }),
  draft: (traceId: string): One<SuggestedDraft> => one(path`/review/${traceId}/draft`),
  trial: (traceId: string, body: Promotion): One<Trial> => posted(path`/review/${traceId}/trial`, body),
};

/** `closing` says which near-duplicates are closed too. */
export const reviewCommands = {
  promote: (traceId: string, body: Promotion, closing: Params = {}): Promise<Promoted> =>
    request('POST', withParams(path`/review/${traceId}/promote`, closing), { body }),
  undo: (traceId: string, body: Undoing): Promise<null> => request('POST', path`/review/${traceId}/undo`, { body }),
  judge: (traceId: string, promotion: Promotion): Promise<Trial> =>
    request('POST', path`/review/${traceId}/trial`, { body: { ...promotion, judge: true } satisfies TrialRequest }),
  draftRubric: (traceId: string, body: RubricRequest): Promise<RubricDraft> =>
    request('POST', path`/review/${traceId}/rubric`, { body }),
  dismiss: (traceId: string, closing: Params, projectId: number): Promise<Dismissed> =>
    request('POST', withParams(path`/review/${traceId}/dismiss`, closing), { projectId }),
  reopen: (traceId: string): Promise<null> => request('POST', path`/review/${traceId}/reopen`),
  claim: (traceId: string, projectId: number): Promise<Claim> =>
    request('PUT', path`/review/${traceId}/claim`, { projectId }),
  release: (traceId: string, projectId: number): Promise<null> =>
    request('DELETE', path`/review/${traceId}/claim`, { projectId }),
};
