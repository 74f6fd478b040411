import type {
  NewTrial,
  PlaygroundSource,
  ShownAnswer,
  SourceQuery,
  Trial,
} from '../../../server/src/playground/schemas.ts';
import { request } from '../api/client.ts';
import { one, type One } from '../api/query-options.ts';
import { withParams } from '../lib/url.ts';

export type { NewTrial, PlaygroundSource, ShownAnswer, SourceQuery, Trial };

export const playgroundQueries = {
  source: (query: SourceQuery): One<PlaygroundSource> => one(withParams('/playground/source', query)),
};

export const playgroundCommands = {
  tryDraft: (body: NewTrial, signal: AbortSignal): Promise<Trial> =>
    request('POST', '/playground/trials', { body, signal }),
};
