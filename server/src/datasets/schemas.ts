import { z } from 'zod';
import { Expectations, SuiteSettings } from '../engine/schemas.ts';
import { PageQuery } from '../lib/paging.ts';
import { AnyJson, AnyObject, Flag, Label, Name, NameParams, rounded, Tags, Timestamp } from '../lib/schemas.ts';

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

const Weight = z.preprocess(rounded, z.number().min(0.001).max(1_000_000));

export const EvalCase = z.strictObject({
  id: Name,
  input: CaseInput,
  /** For an input that is text or messages, where the prompt has variables too. */
  variables: AnyObject.nullish(),
  tags: Tags.default([]),
  weight: Weight.default(1),
  split: Split.optional(),
  expect: Expectations,
});
export type EvalCase = z.infer<typeof EvalCase>;

export const MAX_CASES_AT_ONCE = 100_000;
export const EvalCases = z.array(EvalCase).max(MAX_CASES_AT_ONCE);

/** With `replace=false`, an id that is in use is refused. */
export const SaveQuery = z.strictObject({ replace: Flag.default('true') });

/** A field that is left out stays as it is. */
export const CaseEdit = z.strictObject({
  /** Of the version that was edited. */
  revision: z.int(),
  input: CaseInput.optional(),
  variables: AnyObject.nullish(),
  tags: Tags.optional(),
  weight: Weight.optional(),
  expect: Expectations.optional(),
});
export type CaseEdit = z.infer<typeof CaseEdit>;

export const CaseChanges = z
  .strictObject({
    ids: z.array(Name).min(1).max(10_000),
    addTags: Tags.optional(),
    removeTags: Tags.optional(),
    weight: Weight.optional(),
    /** False restores. */
    archived: z.boolean().optional(),
  })
  .refine((changes) => Object.keys(changes).length > 1, 'Name a change: addTags, removeTags, weight or archived')
  .refine((changes) => !changes.archived || Object.keys(changes).length === 2, 'Archiving takes no other change');
export type CaseChanges = z.infer<typeof CaseChanges>;

export const CasesChanged = z.object({ revision: z.int(), changed: z.int() });
export type CasesChanged = z.infer<typeof CasesChanged>;

export const CasesSaved = z.object({ revision: z.int(), added: z.int(), changed: z.int(), unchanged: z.int() });
export type CasesSaved = z.infer<typeof CasesSaved>;

export const DevCase = z.object({
  id: z.string(),
  input: CaseInput,
  variables: AnyObject.nullable(),
  tags: z.array(z.string()),
  weight: z.number(),
  split: z.literal('dev'),
  expect: Expectations,
  sourceTraceId: z.string().nullable(),
  /** The answer that got the case promoted. It is never the expected answer. */
  knownFailure: AnyJson,
  /** The revision of the dataset that made this version, and who made it when. */
  revision: z.int(),
  author: z.string(),
  updatedAt: z.string(),
  addedAt: z.string(),
  /** The first to have read it. */
  readBy: z.string().nullable(),
  archivedBy: z.string().nullable(),
  archivedAt: z.string().nullable(),
});
export type DevCase = z.infer<typeof DevCase>;

export const Retirement = z
  .strictObject({ tag: Label.optional(), from: Timestamp.optional(), to: Timestamp.optional() })
  .refine(({ tag, from, to }) => tag ?? from ?? to, 'Name a tag, or when the cases were added with from or to');
export type Retirement = z.infer<typeof Retirement>;

export const Retired = z.object({ retired: z.int() });

export const CaseParams = NameParams.extend({ caseId: Name });
export const CaseListQuery = PageQuery.extend({
  split: Split.default('dev'),
  tag: Label.optional(),
  /** A phrase in the id, input, variables, tags or expectations. */
  q: z.string().trim().max(1000).optional(),
  unread: Flag.optional(),
  /** Whether it has no expectation. */
  unchecked: Flag.optional(),
  archived: Flag.default('false'),
});
export type CaseListQuery = z.infer<typeof CaseListQuery>;

/** Held-out cases are counted in whole tens. */
const Count = z.object({ dev: z.int(), heldOutAtLeast: z.int() });

export const Health = z.object({
  unread: Count,
  /** Cases without any expectation. */
  unchecked: Count,
  untagged: Count,
  /** The 500 most common. `unread` counts dev cases. */
  tags: z.array(Count.extend({ tag: z.string(), unread: z.int() })),
  tagCount: z.int(),
  /** Since a trace was last promoted to a case that is still there. Null if none was. */
  daysSinceTraffic: z.int().nullable(),
  /** Sealed cases that release checks leave out. Null for all but admins. */
  setAside: z.int().nullable(),
});
export type Health = z.infer<typeof Health>;
