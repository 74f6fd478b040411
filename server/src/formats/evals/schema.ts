import { z } from 'zod';
import { Expectations } from '../../engine/schemas.ts';
import { ScorerSpec } from '../../engine/scorers/schemas.ts';
import { AnyJson, AnyObject, Tags } from '../../lib/schemas.ts';
import { LooseBoolean, looseNumber } from '../python/fields.ts';

const Text = z.string().min(1);
const Count = looseNumber(z.int().min(1, 'must be at least 1.'));
const Positive = looseNumber(z.number().positive('must be above 0.'));
const Share = looseNumber(z.number().min(0, 'must be from 0 to 1.').max(1, 'must be from 0 to 1.'));
const Usd = looseNumber(z.number().min(0, 'cannot be negative.'));

export const Pricing = z.object({ input: Usd, output: Usd });

const PROVIDERS = ['openai', 'openai-compatible', 'anthropic', 'command', 'function', 'mock'] as const;

export const ModelSpec = z.strictObject({
  id: Text.describe("Also the provider's name for the model, unless params.model is set."),
  provider: z.enum(PROVIDERS),
  base_url: z.url({ protocol: /^https?$/, error: 'must be a URL that starts with http:// or https://.' }).nullish(),
  command: Text.nullish().describe('A shell command that reads the request as JSON and prints the answer.'),
  file: Text.nullish().describe('The JavaScript or TypeScript module of a function provider.'),
  function: Text.nullish().describe('The export of that module.'),
  depends_on: z
    .array(Text)
    .optional()
    .describe('Further files and folders that a command or a function reads. Editing one ends its cached answers.'),
  api_key_env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, not the key itself.')
    .nullish(),
  timeout_s: looseNumber(z.number().positive('must be above 0.').max(2e6, 'is too long.')).nullish(),
  max_retries: looseNumber(z.int().min(0, 'cannot be negative.')).nullish(),
  max_concurrency: Count.nullish(),
  requests_per_minute: Count.nullish(),
  role: z.enum(['candidate', 'judge', 'both']).default('candidate'),
  params: AnyObject.default({}).describe('Sent with each request, but for model, pricing and cost.'),
});
export type ModelSpec = z.infer<typeof ModelSpec>;

const Part = z.union([
  z.strictObject({ text: z.string() }),
  z.strictObject({ image: Text }),
  z.strictObject({ file: Text }),
  z.strictObject({ audio: Text }),
  z.strictObject({ video: Text }),
]);

const Message = z.strictObject({
  role: z.enum(['system', 'user', 'assistant']),
  content: z.union([z.string(), z.array(Part)], 'must be text or a list of parts. A {{ variable }} needs quotes.'),
});
export type Message = z.infer<typeof Message>;

export const Messages = z.array(Message).min(1);
const Prompt = z.union([Text, Messages], 'must be a list of messages, or the path of a YAML file that holds one.');

export const InlineCase = z.strictObject({
  id: z.string().nullish(),
  vars: AnyObject.optional(),
  files: z.record(z.string(), Text).optional(),
  expected: AnyJson.optional().describe('What scorers compare the output with.'),
  human_label: AnyJson.optional(),
  input: AnyJson.optional().describe('Fills {{ input }} if the prompt has it, and otherwise follows the prompt.'),
  tags: Tags.optional(),
  weight: Positive.optional(),
  expect: Expectations.optional().describe('Checks for this case alone.'),
});
export type InlineCase = z.infer<typeof InlineCase>;

export const SourceRef = z.strictObject({
  source: z.string().regex(/.:[^:\\/]+$/, 'must have the form file.py:factory.'),
  params: AnyObject.default({}),
  page_size: Count.default(100),
  limit: Count.nullish(),
});
export type SourceRef = z.infer<typeof SourceRef>;

const Cases = z.union(
  [
    z.array(InlineCase).min(1),
    z.strictObject({ file: Text.describe('A .jsonl or .csv file.') }),
    z.strictObject({ folder: Text.describe('A folder with one JSON file for each case.') }),
    z.strictObject({ dataset: Text.describe('The dev cases of this dataset, on the server at GOLDTRACE_URL.') }),
    SourceRef,
  ],
  'must be a list of cases, or a map with file, folder, dataset or source.',
);

export const Criterion = z.strictObject({ criterion: Text, weight: Positive.default(1), scorer: ScorerSpec });
export type Criterion = z.infer<typeof Criterion>;

export const EvalConfig = z.strictObject({
  models: z.array(ModelSpec).min(1),
  variants: z.array(z.strictObject({ name: Text, prompt: Prompt })).min(1),
  cases: Cases,
  scorecard: z.array(Criterion).default([]).describe('It may be left out if every case has an expect.'),
  judges: z.record(z.string(), z.strictObject({ model: Text, rubric: Prompt })).default({}),
  rubric_model: Text.optional().describe("The id of the model that grades a case's expect.rubric."),
  repeats: looseNumber(z.int().min(1, 'must be from 1 to 100.').max(100, 'must be from 1 to 100.'))
    .default(1)
    .describe('Answers for each case. With more than one, a baseline is compared by the adaptive gate.'),
  thresholds: z
    .strictObject({
      min_pass_rate: Share.nullish(),
      min_score: Share.nullish(),
      baseline: z.string().nullish().describe('"regression" for the pinned run, a run, or a baseline file.'),
    })
    .default({}),
  settings: z
    .strictObject({ output_dir: Text, cache_dir: Text, concurrency: Count, cache: LooseBoolean })
    .partial()
    .default({}),
  privacy: z
    .strictObject({ no_look: LooseBoolean.default(false), keep_case_ids: LooseBoolean.default(false) })
    .prefault({}),
});
export type EvalConfig = z.infer<typeof EvalConfig>;

export function configJsonSchema(): object {
  const schema = z.toJSONSchema(EvalConfig, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if ((zodSchema as unknown) === AnyObject) jsonSchema.type = 'object';
    },
  });
  return { title: 'Goldtrace eval.yaml', ...schema };
}
