import { z } from 'zod';
import { Expectations, SuiteSettings } from '../engine/schemas.ts';
import { PageQuery } from '../lib/paging.ts';
import { AnyJson, AnyObject, Label, Name, NameParams, rounded, Tags, Timestamp } from '../lib/schemas.ts';

export const Split = z.enum(['dev', 'held-out']);
export type Split = z.infer<typeof Split>;

export const Dataset = z.object({
  name: z.string(),
  /** Rises with every change of the settings or the cases. */
  revision: z.int(),
  ...SuiteSettings.shape,
  devCases: z.int(),
  heldOutCases: z.int(),
  updatedAt: z.string(),
});
export type Dataset = z.infer<typeof Dataset>;

export const CaseInput = AnyJson.refine((input) => input !== null, 'cannot be null');

export const EvalCase = z.strictObject({
  id: Name,
  input: CaseInput,
  /** For an input that is text or messages, where the prompt has variables too. */
  variables: AnyObject.nullish(),
  tags: Tags.default([]),
  weight: z.preprocess(rounded, z.number().min(0.001).max(1_000_000)).default(1),
  split: Split.optional(),
  expect: Expectations,
});
export type EvalCase = z.infer<typeof EvalCase>;

export const EvalCases = z.array(EvalCase).max(100_000);

export const CasesSaved = z.object({ revision: z.int(), added: z.int(), changed: z.int(), unchanged: z.int() });
export type CasesSaved = z.infer<typeof CasesSaved>;

export const DevCase = z.object({
  id: z.string(),
  input: AnyJson,
  variables: AnyObject.nullable(),
  tags: z.array(z.string()),
  weight: z.number(),
  split: z.literal('dev'),
  expect: Expectations,
  sourceTraceId: z.string().nullable(),
  /** The answer that got the case promoted. It is never the expected answer. */
  knownFailure: AnyJson,
  author: z.string(),
  updatedAt: z.string(),
});
export type DevCase = z.infer<typeof DevCase>;

export const Retirement = z
  .strictObject({ tag: Label.optional(), from: Timestamp.optional(), to: Timestamp.optional() })
  .refine(({ tag, from, to }) => tag ?? from ?? to, 'Name a tag, or when the cases were added with from or to');
export type Retirement = z.infer<typeof Retirement>;

export const Retired = z.object({ retired: z.int() });

export const CaseParams = NameParams.extend({ caseId: Name });
export const CaseListQuery = PageQuery.extend({ split: Split.default('dev') });
