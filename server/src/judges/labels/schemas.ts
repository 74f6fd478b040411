import { z } from 'zod';
import { FORMS } from '../../formats/forms.ts';
import { asText } from '../../lib/json.ts';
import { AnyJson, Label, Name } from '../../lib/schemas.ts';

/** How an output came to be labelled. Only a random choice can correct a pass rate. */
export const Selection = z.enum(['random-from-run', 'random-from-production', 'promotion', 'import']);
export type Selection = z.infer<typeof Selection>;

const Verdict = z.enum(['pass', 'fail'], 'must be pass or fail');
const Comment = z.string().trim().max(20_000).nullish();

export const NewLabel = z.strictObject({
  /** From an export. The label then joins that output, if it is still there. */
  id: z.guid().nullish(),
  input: AnyJson,
  context: AnyJson.optional(),
  output: AnyJson.refine((output) => output !== null, 'cannot be null').transform(asText),
  label: Verdict,
  /** For the judge of rubrics, where each label has its own. */
  criterion: z.string().min(1).max(20_000).nullish(),
  /** Whose label it is, if not yours. */
  labeller: z.string().trim().min(1).max(500).nullish(),
  comment: Comment,
  answerModel: Label.nullish(),
});
export type NewLabel = z.output<typeof NewLabel>;
export const MAX_LABELS = 100_000;
export const NewLabels = z.array(NewLabel).max(MAX_LABELS);

export const LabelsSaved = z.object({ labels: z.int(), outputs: z.int() });
export type LabelsSaved = z.infer<typeof LabelsSaved>;

/** `notes` says what was passed over. */
export const LabelsImported = LabelsSaved.extend({ notes: z.array(z.string()) });
export type LabelsImported = z.infer<typeof LabelsImported>;

const LabelForm = z.enum(FORMS).exclude(['folder']);
export const LabelFile = z.strictObject({ name: z.string(), base64: z.base64(), format: LabelForm.optional() });
export type LabelFile = z.infer<typeof LabelFile>;

export const LabelExportQuery = z.strictObject({
  format: LabelForm.extract(['jsonl', 'csv']).default('jsonl'),
  project: z.string().optional(),
});

/** It never has the judge's verdict. */
export const Unlabelled = z.object({
  id: z.uuid(),
  judge: z.string(),
  criterion: z.string(),
  input: AnyJson,
  context: AnyJson,
  output: z.string(),
});
export type Unlabelled = z.infer<typeof Unlabelled>;

export const StoredLabel = Unlabelled.omit({ judge: true }).extend({
  label: Verdict,
  labeller: z.string(),
  comment: z.string().nullable(),
  answerModel: z.string().nullable(),
  selection: Selection,
  /** What it said before it was changed while the judge's verdict could be seen. */
  revisedFrom: z.enum(['pass', 'fail', 'skip']).nullable(),
  createdAt: z.string(),
});
export type StoredLabel = z.infer<typeof StoredLabel>;

export const QueueRequest = z
  .strictObject({
    judge: Name.optional(),
    /** Labels for this dev run, which correct its pass rate. */
    runId: z.guid().optional(),
    /** `second-opinion` offers outputs that one other person has labelled. */
    source: z.enum(['any', 'runs', 'production', 'second-opinion']).default('any'),
  })
  .refine(({ judge, runId }) => (judge === undefined) !== (runId === undefined), 'Name either a judge or a runId');
export type QueueRequest = z.output<typeof QueueRequest>;

export const Offer = z.object({ item: Unlabelled.nullable() });

/** `skip` is for an output that you cannot tell. */
export const GivenLabel = z.strictObject({ label: z.enum(['pass', 'fail', 'skip']), comment: Comment });
export type GivenLabel = z.infer<typeof GivenLabel>;

/** `verdict` is null for a reserved output, and for one that no version has judged. */
export const Revealed = z.object({
  reserved: z.boolean(),
  verdict: z
    .object({ passed: z.boolean().nullable(), reasoning: z.string(), version: z.int(), model: z.string().nullable() })
    .nullable(),
});
export type Revealed = z.infer<typeof Revealed>;
