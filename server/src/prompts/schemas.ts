import { z } from 'zod';
import { Prompt } from '../engine/schemas.ts';
import { AnyJson, Name, NameParams } from '../lib/schemas.ts';

export const NewPromptVersion = Prompt.extend({ version: Name });
export type NewPromptVersion = z.input<typeof NewPromptVersion>;

export const PromptVersion = z.object({
  name: z.string(),
  ...NewPromptVersion.shape,
  author: z.string(),
  createdAt: z.string(),
});
export type PromptVersion = z.infer<typeof PromptVersion>;

export const PromptLabel = z.object({
  label: z.string(),
  version: z.string(),
  author: z.string(),
  updatedAt: z.string(),
});
export type PromptLabel = z.infer<typeof PromptLabel>;

export const LabelTarget = z.strictObject({ version: Name });

export const LabelMove = z.object({
  label: z.string(),
  /** Null where the label was removed. */
  version: z.string().nullable(),
  previousVersion: z.string().nullable(),
  author: z.string(),
  createdAt: z.string(),
});
export type LabelMove = z.infer<typeof LabelMove>;

export const PromptSummary = z.object({
  name: z.string(),
  versionCount: z.int(),
  latestVersion: z.string(),
  labels: z.array(PromptLabel),
  updatedAt: z.string(),
});
export type PromptSummary = z.infer<typeof PromptSummary>;

export const VersionParams = NameParams.extend({ version: Name });
export const LabelParams = NameParams.extend({ label: Name });

/** Each is a version or a label. */
export const DiffQuery = z.strictObject({ from: Name, to: Name });

const Change = z.enum(['same', 'added', 'removed']);

export const MessageDiff = z.object({
  role: z.string(),
  change: z.enum([...Change.options, 'changed']),
  /** The old text is the parts that were not added, and the new one those that were not removed. */
  parts: z.array(z.object({ change: Change, text: z.string() })),
});
export type MessageDiff = z.infer<typeof MessageDiff>;

export const PromptDiff = z.object({
  from: z.string(),
  to: z.string(),
  messages: z.array(MessageDiff),
  /** Only what differs among `model`, `provider` and each `params.NAME`. A side that lacks it is left out. */
  settings: z.array(z.object({ name: z.string(), from: AnyJson.optional(), to: AnyJson.optional() })),
});
export type PromptDiff = z.infer<typeof PromptDiff>;
