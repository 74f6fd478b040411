import { z } from 'zod';
import { Price } from '../engine/schemas.ts';
import { RedactionRules } from '../ingest/redaction/rules.ts';

const Usd = z.number().min(0).max(1e7);

/** What runs may spend on one day, in UTC. Null is no limit. */
export const Budget = z
  .strictObject({
    dailyUsd: Usd.nullable(),
    /** The part of `dailyUsd` that only release checks and their baselines may use. */
    releaseReserveUsd: Usd.default(0),
    /** For the dev runs of each person, key or schedule. */
    perPersonUsd: Usd.nullable().default(null),
  })
  .refine(({ dailyUsd, releaseReserveUsd }) => dailyUsd === null || releaseReserveUsd <= dailyUsd, {
    path: ['releaseReserveUsd'],
    error: 'cannot exceed dailyUsd',
  });
export type Budget = z.infer<typeof Budget>;

export const ProjectSettings = z.strictObject({
  redaction: RedactionRules,
  /** Null keeps traces for ever. */
  retentionDays: z.int().min(1).max(36_500).nullable(),
  budget: Budget,
  prices: z
    .array(Price)
    .max(500)
    .refine(
      (prices) =>
        new Set(prices.map(({ model, from }) => `${from ?? ''} ${model.toLowerCase()}`)).size === prices.length,
      'two prices have the same model and the same start',
    ),
});
export type ProjectSettings = z.infer<typeof ProjectSettings>;

export const DEFAULT_SETTINGS: ProjectSettings = {
  redaction: { off: [], patterns: [], allow: [] },
  retentionDays: null,
  budget: { dailyUsd: 100, releaseReserveUsd: 20, perPersonUsd: null },
  prices: [],
};

/** Each part that is given replaces that part. */
export const SettingsChange = ProjectSettings.partial().extend({
  /** Parts as the sender last read them. If one has changed since, nothing is saved. */
  expected: ProjectSettings.partial().optional(),
});
export type SettingsChange = z.infer<typeof SettingsChange>;

export const SettingsView = ProjectSettings.extend({
  /** Stored costs are still being brought in line with `prices`. */
  repricing: z.boolean(),
});
export type SettingsView = z.infer<typeof SettingsView>;

export const RedactionTrial = z.strictObject({ text: z.string().max(100_000), redaction: RedactionRules.optional() });
export type RedactionTrial = z.infer<typeof RedactionTrial>;

export const Redacted = z.object({ text: z.string() });
