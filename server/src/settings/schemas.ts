import { z } from 'zod';
import { Price } from '../engine/schemas.ts';
import { RedactionRules } from '../ingest/redaction/rules.ts';

export const ProjectSettings = z.strictObject({
  redaction: RedactionRules,
  /** Null keeps traces for ever. */
  retentionDays: z.int().min(1).max(36_500).nullable(),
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
  prices: [],
};

/** Each part that is given replaces that part. */
export const SettingsChange = ProjectSettings.partial();
export type SettingsChange = z.infer<typeof SettingsChange>;

export const SettingsView = ProjectSettings.extend({
  /** Stored costs are still being brought in line with `prices`. */
  repricing: z.boolean(),
});
export type SettingsView = z.infer<typeof SettingsView>;

export const RedactionTrial = z.strictObject({ text: z.string().max(100_000), redaction: RedactionRules.optional() });
export type RedactionTrial = z.infer<typeof RedactionTrial>;

export const Redacted = z.object({ text: z.string() });
