import { z } from 'zod';
import { Name } from '../lib/schemas.ts';
import { NewRun, TargetSpec } from '../runs/schemas.ts';

/** A dev run that starts by itself. Both occasions are off unless they are asked for, since they cost money. */
export const ScheduleDefinition = NewRun.omit({
  target: true,
  prompt: true,
  version: true,
  series: true,
  cache: true,
  idleSeconds: true,
})
  .extend({
    /** A label is looked up anew for each nightly run. */
    target: TargetSpec.refine(
      ({ kind }) => kind !== 'process',
      'cannot be a process, which only you can start. Start its runs with a series',
    ).refine(({ kind }) => kind !== 'draft', 'cannot be a draft. Save it as a version first'),
    /** As HH:MM in UTC. */
    nightlyAt: z
      .string()
      .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be a time of day in UTC, such as 03:30')
      .nullable()
      .default(null),
    /** Runs each new version of the target's prompt. */
    onPublish: z.boolean().default(false),
  })
  .refine(({ onPublish, target }) => !onPublish || target.kind === 'prompt', {
    path: ['onPublish'],
    error: 'needs a prompt as its target',
  });
export type ScheduleDefinition = z.output<typeof ScheduleDefinition>;
export type NewSchedule = z.input<typeof ScheduleDefinition>;

export const Schedule = z.object({
  name: Name,
  definition: ScheduleDefinition,
  author: z.string(),
  savedAt: z.string(),
  nextNightlyAt: z.string().nullable(),
  /** Why its latest run could not start. */
  lastError: z.string().nullable(),
});
export type Schedule = z.infer<typeof Schedule>;
