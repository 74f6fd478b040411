import { z } from 'zod';
import { AnyJson, Interval, Label } from '../lib/schemas.ts';
import { PageQuery } from '../lib/paging.ts';

const Wording = z.string().trim().min(1).max(20_000);
const rate = z.number().nullable();

export const NewJudge = z.strictObject({
  criterion: Wording,
  model: Label,
  /** A `probability` judge is a decision model: Jev, or OpenAI's decisions endpoint. */
  kind: z.enum(['chat', 'probability']).default('chat'),
  provider: Label.nullable().default(null),
  /** Guidance and examples, added to what every judge is told. */
  instructions: Wording.nullable().default(null),
});
export type NewJudge = z.input<typeof NewJudge>;

/** The judge of rubrics has no criterion of its own. */
export const JudgeDefinition = NewJudge.extend({ criterion: z.string().nullable() });
export type JudgeDefinition = z.infer<typeof JudgeDefinition>;

export const JudgeVersion = z.object({
  name: z.string(),
  version: z.int(),
  ...JudgeDefinition.shape,
  author: z.string(),
  createdAt: z.string(),
});
export type JudgeVersion = z.infer<typeof JudgeVersion>;

/** The version of each judge, by its name. */
export type JudgeVersions = Record<string, number>;

/** `fp` is a fail by people and a pass by the judge. An unreadable verdict is in no cell. */
export const AgreementTable = z.object({
  tp: z.int(),
  fn: z.int(),
  fp: z.int(),
  tn: z.int(),
  unreadable: z.int(),
  /** Null when people used only one label. */
  kappa: rate,
  kappaInterval: Interval.nullable(),
  /** The share of bad outputs that the judge lets through. */
  falsePassRate: rate,
  falsePassRateInterval: Interval.nullable(),
  falseFailRate: rate,
  falseFailRateInterval: Interval.nullable(),
  accuracy: rate,
  accuracyInterval: Interval.nullable(),
});
export type AgreementTable = z.infer<typeof AgreementTable>;

/** How far a judge can be trusted. It stands beside every number that rests on one. */
export const JudgeTrust = AgreementTable.pick({
  kappa: true,
  kappaInterval: true,
  falsePassRate: true,
  falsePassRateInterval: true,
}).extend({
  name: z.string(),
  version: z.int(),
  model: z.string(),
  /** Labelled outputs that this version has judged. */
  labels: z.int(),
  /** It has judged 30 labelled outputs, with at least 5 that people passed and 5 that they failed. */
  calibrated: z.boolean(),
  /** Some of its labels come from a labeller with the word "scripted" in its name, so not from people. */
  scripted: z.boolean(),
  /** Labels that were changed when the judge's verdict could be seen. They may flatter it. */
  revisedLabels: z.int(),
  /** The exact models that have answered for this version, the first one first. More than one is a warning. */
  answeredBy: z.array(z.string()),
  /** It may favour the answers, since they come from its own family of models. */
  sameFamily: z.boolean(),
  /** All of that in a sentence or two. */
  summary: z.string(),
});
export type JudgeTrust = z.infer<typeof JudgeTrust>;

export const JudgeSummary = JudgeVersion.extend({ trust: JudgeTrust });
export type JudgeSummary = z.infer<typeof JudgeSummary>;

export const VersionQuery = z.strictObject({ version: z.coerce.number().int().min(1).max(1e9).optional() });

export const Agreement = AgreementTable.extend({
  ...JudgeTrust.shape,
  /** Labelled outputs that this version has not judged yet. A calibration judges them. */
  unjudged: z.int(),
  /** The same on the labels that are never shown among the disagreements, so nobody tuned to them. */
  reserved: AgreementTable,
  /** The same with each label as it was before it was revised. Null when none was. */
  beforeRevisions: AgreementTable.nullable(),
  /** By how the outputs were chosen. Figures from promotions describe only such outputs. */
  bySelection: z.array(AgreementTable.extend({ selection: z.string() })),
  /** By when they were labelled, as YYYY-MM in UTC. */
  byMonth: z.array(AgreementTable.extend({ month: z.string() })),
  byVersion: z.array(AgreementTable.extend({ version: z.int() })),
  /** The odds of a pass for long outputs against short ones that people rated alike. */
  verbosity: z.object({ oddsRatio: z.number(), oddsRatioInterval: Interval, flagged: z.boolean() }).nullable(),
  /** Of the first two people on each output that has two. The first stands where people do in the table. */
  betweenPeople: AgreementTable.nullable(),
  /** Outputs on which people are split evenly. They are in no table. */
  disputed: z.int(),
});
export type Agreement = z.infer<typeof Agreement>;

export const DisagreementQuery = PageQuery.extend(VersionQuery.shape);
export type DisagreementQuery = z.infer<typeof DisagreementQuery>;

export const Disagreement = z.object({
  id: z.uuid(),
  criterion: z.string(),
  input: AnyJson,
  context: AnyJson,
  output: z.string(),
  human: z.enum(['pass', 'fail']),
  comments: z.array(z.object({ labeller: z.string(), comment: z.string() })),
  reasoning: z.string(),
  model: z.string().nullable(),
  traceId: z.string().nullable(),
});
export type Disagreement = z.infer<typeof Disagreement>;

/** A run's pass rate as people would have given it, over the first draw of each case and without weights. */
export const Correction = z.object({
  /** What the judges gave on those same draws. */
  judgedPassRate: z.number(),
  /** Null until each of the judges' verdicts has a label. */
  passRate: rate,
  passRateInterval: Interval.nullable(),
  labels: z.int(),
  /** How many more outputs of this run need a label, for 10 of each verdict. */
  labelsNeeded: z.int(),
  strata: z.array(
    z.object({ verdict: z.enum(['pass', 'fail']), size: z.int(), labelled: z.int(), humanPass: z.int() }),
  ),
});
export type Correction = z.infer<typeof Correction>;
