import { z } from 'zod';
import { Prompt } from '../engine/schemas.ts';
import { Name, NameParams } from '../lib/schemas.ts';

export const NewPromptVersion = Prompt.extend({ version: Name });
export type NewPromptVersion = z.input<typeof NewPromptVersion>;

export const PromptVersion = z.object({
  name: z.string(),
  ...NewPromptVersion.shape,
  author: z.string(),
  createdAt: z.string(),
});
export type PromptVersion = z.infer<typeof PromptVersion>;

export const PromptSummary = z.object({
  name: z.string(),
  versionCount: z.int(),
  latestVersion: z.string(),
  updatedAt: z.string(),
});
export type PromptSummary = z.infer<typeof PromptSummary>;

export const VersionParams = NameParams.extend({ version: Name });
