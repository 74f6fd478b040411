import { z } from 'zod';
import { LooseBoolean, looseNumber } from '../../formats/python/fields.ts';
import { AnyJson, AnyObject } from '../../lib/schemas.ts';

const Text = z.string().min(1);
const Share = looseNumber(z.number().min(0).max(1));

const value = AnyJson.optional().describe("What to compare with. Without it, the case's expected.");
const case_sensitive = LooseBoolean.default(true);
const code = { file: Text, function: Text.default('score'), pass_at: Share.default(1) };
const judging = {
  model: Text.describe('The id of a model whose role is judge or both.'),
  criterion: Text.describe('One sentence that a good output meets.'),
};

/** Keys that a scorer does not know are dropped, and not refused, since evaling's files may have them. */
export const ScorerSpec = z.discriminatedUnion('type', [
  z.object({ type: z.literal('exact'), value, strip: LooseBoolean.default(true), case_sensitive }),
  z.object({ type: z.literal(['contains', 'not-contains']), value, case_sensitive }),
  z.object({
    type: z.literal('regex'),
    pattern: Text,
    case_sensitive,
    js_flags: z.string().optional().describe("With this, even empty, the pattern is JavaScript's and not Python's."),
  }),
  z.object({
    type: z.literal('json-valid'),
    strict: LooseBoolean.default(false).describe('The whole output must be JSON.'),
  }),
  z.object({
    type: z.literal('json-schema'),
    schema: z.union([Text, AnyObject], 'must be a map or the path of a JSON file'),
  }),
  z.object({
    type: z.literal('llm-judge'),
    judge: Text,
    scale: looseNumber(z.number().positive()).default(1),
    pass_at: Share.default(0.5),
  }),
  z.object({ type: z.literal(['python', 'javascript']), ...code }),
  z.object({
    type: z.literal('agreement'),
    mode: z.enum(['exact', 'within']).default('exact'),
    tolerance: looseNumber(z.number().min(0)).default(0),
    field: Text.default('score'),
  }),
  z.object({ type: z.literal('pass-fail'), ...judging }),
  z.object({ type: z.literal('probability'), ...judging, pass_at: Share.default(0.5) }),
  z.object({ type: z.literal('pairwise'), ...judging, value, pass_at: Share.default(0.5) }),
]);
export type ScorerSpec = z.infer<typeof ScorerSpec>;

type Having<Spec, Type> = Spec extends { type: infer Own } ? (Type extends Own ? Spec : never) : never;
export type SpecOf<Type extends ScorerSpec['type']> = Having<ScorerSpec, Type>;

/** The id of the model that a scorer names itself. An llm-judge has its judge's. */
export const modelOf = (spec: ScorerSpec): string | undefined => ('model' in spec ? spec.model : undefined);
