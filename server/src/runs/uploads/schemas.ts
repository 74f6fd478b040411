import { z } from 'zod';
import { EvalCase, MAX_CASES_AT_ONCE } from '../../datasets/schemas.ts';
import { CheckResult, Outcome } from '../../engine/schemas.ts';
import { AnyJson, Label, Name, Timestamp } from '../../lib/schemas.ts';

const MAX_DRAWS = 1_000_000;
const measure = z.number().min(0).max(1e12).nullable().default(null);
const tokens = z.int().min(0).nullable().default(null);

const UploadedCase = EvalCase.pick({ id: true, input: true, tags: true, weight: true });
export type UploadedCase = z.input<typeof UploadedCase>;

const UploadedDraw = z.strictObject({
  caseId: Name,
  repeat: z.int().min(0).default(0),
  outcome: Outcome,
  /** Why it has no answer. */
  detail: z.string().nullable().default(null),
  request: AnyJson.default(null),
  output: z.string().nullable().default(null),
  checks: z.array(CheckResult.omit({ judge: true }).strict()).max(1000),
  latencyMs: measure,
  inputTokens: tokens,
  outputTokens: tokens,
  costUsd: measure,
  cached: z.boolean().default(false),
});
export type UploadedDraw = z.input<typeof UploadedDraw>;

/** One variant and model of a run that was made from an eval file. */
export const Upload = z
  .strictObject({
    /** Its cases are kept in the dataset "SUITE (uploaded)", apart from those that gate a release. */
    suite: z.string().trim().min(1).max(180),
    /** The id that the run has where it was made. With the variant and the model, it makes a second upload the same run. */
    localId: Label,
    label: Label.nullable().default(null),
    variant: Label,
    model: Label,
    /** The dataset of this server that the cases were read from, if any. */
    sourceDataset: Name.optional(),
    repeats: z.int().min(1).max(1000).default(1),
    /** False for a run that stopped before its last case. */
    whole: z.boolean().default(true),
    startedAt: Timestamp,
    finishedAt: Timestamp,
    cases: z.array(UploadedCase).min(1).max(MAX_CASES_AT_ONCE),
    draws: z.array(UploadedDraw).min(1).max(MAX_DRAWS),
  })
  .superRefine(({ cases, draws, repeats }, context) => {
    const taken = new Map(cases.map(({ id }) => [id, new Set<number>()]));
    for (const [position, { caseId, repeat }] of draws.entries()) {
      const own = taken.get(caseId);
      const message = !own
        ? `"${caseId}" is not among the cases`
        : repeat >= repeats
          ? `repeat must be below ${repeats}`
          : own.has(repeat) && `an earlier draw has this case and repeat`;
      if (message) return context.addIssue({ code: 'custom', path: ['draws', position], message });
      own?.add(repeat);
    }
  });
export type Upload = z.infer<typeof Upload>;
export type UploadRequest = z.input<typeof Upload>;

export const Uploaded = z.object({
  id: z.uuid(),
  projectId: z.int(),
  dataset: z.string(),
  /** False when the server had all of it already. */
  stored: z.boolean(),
  /** Cases that were left out, since they have been erased from the source dataset. */
  erasedCases: z.int(),
});
export type Uploaded = z.infer<typeof Uploaded>;
