import type { LabelMove, MessageDiff, PromptDiff, PromptLabel } from '../../../server/src/prompts/schemas.ts';
import { request } from '../api/client.ts';
import { one, type One, paged, type Paged, whole } from '../api/query-options.ts';
import type { NewPromptVersion, PromptVersion } from '../api/types.ts';
import { path, withParams } from '../lib/url.ts';

export type { MessageDiff, PromptLabel };

export const promptQueries = {
  labels: (prompt: string): One<PromptLabel[]> => whole(path`/prompts/${prompt}/labels`),
  labelHistory: (prompt: string): Paged<LabelMove> => paged(path`/prompts/${prompt}/label-history`),
  diff: (prompt: string, from: string, to: string): One<PromptDiff> =>
    one(withParams(path`/prompts/${prompt}/diff`, { from, to })),
};

export const promptCommands = {
  addVersion: (prompt: string, body: NewPromptVersion): Promise<PromptVersion> =>
    request('POST', path`/prompts/${prompt}/versions`, { body }),
  setLabel: (prompt: string, label: string, version: string): Promise<PromptVersion> =>
    request('PUT', path`/prompts/${prompt}/labels/${label}`, { body: { version } }),
  removeLabel: (prompt: string, label: string): Promise<null> =>
    request('DELETE', path`/prompts/${prompt}/labels/${label}`),
};
