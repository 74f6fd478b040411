import { z } from 'zod';
import { CheckResult, Expectations, SuiteSettings } from '../engine/schemas.ts';
import { JudgeTrust } from '../judges/schemas.ts';
import { Interval, Label, Name, Timestamp } from '../lib/schemas.ts';
import { TimeZone } from '../overview/schemas.ts';

export const FeatureParams = z.object({ feature: Label });

export const MonitorDefinition = z.strictObject({
  ...SuiteSettings.pick({ outputSchema: true, textField: true }).shape,
  expect: Expectations.omit({ rubric: true, judges: true }).default({}),
  /** Whether a turn that only calls tools counts as an answer. Its calls are then checked as JSON. */
  checkToolCalls: z.boolean().default(false),
  judges: z
    .array(Name.refine((name) => name !== 'rubric', 'is the judge of rubrics, which has no criterion of its own'))
    .max(20)
    .overwrite((names) => [...new Set(names)])
    .default([]),
  /** The share of well-formed answers that the judges are asked about. */
  sampleRate: z.number().min(0).max(1).default(0.05),
  /** The judges' limits for a day in UTC. Calls are limited too, since a model may have no price. */
  dailyUsd: z.number().min(0).max(1e6).default(1),
  dailyCalls: z.int().min(0).max(1e7).default(200),
});
export type MonitorDefinition = z.output<typeof MonitorDefinition>;

export const MonitorChange = MonitorDefinition.extend({
  /** Stored traces from this time on are checked, again if need be. By default, a week for a new monitor and none for a changed one. */
  checkSince: Timestamp.nullish(),
});
export type MonitorChange = z.output<typeof MonitorChange>;

export const Pause = z.object({ reason: z.enum(['budget', 'provider']), message: z.string() });
export type Pause = z.infer<typeof Pause>;

export const Monitor = z.object({
  feature: z.string(),
  ...MonitorDefinition.shape,
  updatedBy: z.string(),
  updatedAt: z.string(),
  /** Of the traces of the last seven days. Judges are not counted here. */
  pastWeek: z.object({ checked: z.int(), failed: z.int() }),
  backlog: z.object({
    /** Traces that await their checks. One counts again for each request that added to it. */
    traces: z.int(),
    /** How long the first of them has been due. */
    lagSeconds: z.number(),
    /** While stored traces are being checked, the newest first: how far back that has come. */
    reached: z.string().nullable(),
  }),
  judging: z.object({
    /** Sampled traces that lack a verdict. */
    waiting: z.int(),
    callsToday: z.int(),
    usdToday: z.number(),
    paused: Pause.nullable(),
  }),
});
export type Monitor = z.infer<typeof Monitor>;

export const ReportQuery = z.strictObject({ from: Timestamp.optional(), to: Timestamp.optional(), timeZone: TimeZone });
export type ReportQuery = z.infer<typeof ReportQuery>;

/** Null where nothing was checked. */
const rate = { failureRate: z.number().nullable(), failureRateInterval: Interval.nullable() };
/** As YYYY-MM-DD in `timeZone`, by the trace's time. Days without a result are left out. */
const day = z.string();
const checkCounts = { checked: z.int(), failed: z.int() };
/** `unreadable` counts replies without a verdict, and refusals. They are in no rate. */
const verdictCounts = { passed: z.int(), failed: z.int(), unreadable: z.int() };

export const JudgeReport = z.object({
  name: z.string(),
  version: z.int(),
  ...verdictCounts,
  ...rate,
  trust: JudgeTrust,
  days: z.array(z.object({ day, ...verdictCounts })),
});
export type JudgeReport = z.infer<typeof JudgeReport>;

/** Judges see a sample, so their verdicts stand apart from the checks of every trace. */
export const MonitorReport = z.object({
  ...checkCounts,
  ...rate,
  /** The feature's traces that have no answer, or that the monitor has not seen. */
  unchecked: z.int(),
  checks: z.array(z.object({ name: z.string(), failed: z.int(), ...rate })),
  days: z.array(z.object({ day, ...checkCounts, failedByCheck: z.record(z.string(), z.int()) })),
  judges: z.array(JudgeReport),
});
export type MonitorReport = z.infer<typeof MonitorReport>;

export const TraceCheck = CheckResult.extend({
  /** Null where a judge gave no verdict. */
  passed: z.boolean().nullable(),
  /** For a judge: how far it can be trusted, in a sentence or two. */
  trust: z.string().optional(),
});
export type TraceCheck = z.infer<typeof TraceCheck>;

export const TraceChecks = z.object({ checked: z.boolean(), checks: z.array(TraceCheck) });
export type TraceChecks = z.infer<typeof TraceChecks>;
