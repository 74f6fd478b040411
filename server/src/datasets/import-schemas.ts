import { z } from 'zod';
import { TARGETS } from '../formats/case-mapping.ts';
import { FORMS } from '../formats/forms.ts';
import { AnyJson, Tags } from '../lib/schemas.ts';
import { CasesSaved, EvalCase, MAX_CASES_AT_ONCE, Split } from './schemas.ts';

const FileName = z.string().min(1).max(1000);
const ImportFile = z.union(
  [z.strictObject({ name: FileName, text: z.string() }), z.strictObject({ name: FileName, base64: z.base64() })],
  'must have a name, and either text or base64',
);

export const Import = z.strictObject({
  /** One file, or the files of a folder. */
  files: z.array(ImportFile).min(1).max(MAX_CASES_AT_ONCE),
  /** Without it, the file's ending decides. */
  format: z.enum(FORMS).optional(),
  /** What each of these columns becomes. */
  mapping: z.record(z.string(), z.enum(TARGETS)).default({}),
  /** What becomes of columns with unknown names. Without it they are a problem. */
  otherColumns: z.enum(['ignore', 'variable']).optional(),
  /** For the cases that name none. */
  split: Split.optional(),
  /** Added to every case. */
  tags: Tags.default([]),
  /** That of the preview. If the dataset has changed since, nothing is saved. */
  revision: z.int().optional(),
});
export type Import = z.infer<typeof Import>;
export type ImportRequest = z.input<typeof Import>;

export const Imported = CasesSaved.extend({
  /** Cases without any expectation. */
  unchecked: z.int(),
  /** What was passed over. */
  notes: z.array(z.string()),
});
export type Imported = z.infer<typeof Imported>;

export const ImportPreview = Imported.extend({
  format: z.enum(FORMS),
  /** `target` is null where the column still needs one. */
  columns: z.array(z.object({ name: z.string(), target: z.string().nullable(), example: AnyJson })),
  targets: z.array(z.string()),
  /** The first cases, as they were read. */
  sample: z.array(EvalCase.partial({ id: true }).extend({ where: z.string() })),
  /** The first hundred. An import with any problem saves nothing. */
  problems: z.array(z.object({ where: z.string().nullable(), message: z.string() })),
  problemCount: z.int(),
});
export type ImportPreview = z.infer<typeof ImportPreview>;

export const CaseExportQuery = z.strictObject({
  format: z.enum(FORMS).default('jsonl'),
  project: z.string().optional(),
});
