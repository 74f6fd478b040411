import { z } from 'zod';
import { PageQuery } from '../lib/paging.ts';
import { AnyObject, Flag } from '../lib/schemas.ts';

export const AlertKind = z.enum([
  'version-worse',
  'errors-rose',
  'check-failures-rose',
  'series-drop',
  'schedule-failed',
  'judge-model-changed',
  'judge-agreement-fell',
  'read-outputs',
  'refresh-dataset',
]);
export type AlertKind = z.infer<typeof AlertKind>;

export const Subject = z
  .string()
  .max(300)
  .regex(/^(feature|prompt|dataset|judge):./s, 'must be feature:, prompt:, dataset: or judge:, and then a name');

export const Alert = z.object({
  id: z.uuid(),
  kind: AlertKind,
  subjects: z.array(z.string()),
  /** It never quotes a trace or a case, since it leaves through webhooks and outlives an erasure. */
  message: z.string(),
  /** The ids and counts behind it. */
  details: AnyObject,
  createdAt: z.string(),
  dismissedAt: z.string().nullable(),
});
export type Alert = z.infer<typeof Alert>;

/** `watched`: the caller watches one of its subjects. */
export const ListedAlert = Alert.extend({ watched: z.boolean() });
export type ListedAlert = z.infer<typeof ListedAlert>;

export const AlertListQuery = PageQuery.extend({
  state: z.enum(['open', 'all']).default('open'),
  kind: AlertKind.optional(),
  subject: Subject.optional(),
  watched: Flag.optional(),
});
export type AlertListQuery = z.infer<typeof AlertListQuery>;

export const AlertSummary = z.object({
  open: z.int(),
  /** Of the open ones. */
  watched: z.int(),
  /** The caller's subjects. */
  watching: z.array(z.string()),
});
export type AlertSummary = z.infer<typeof AlertSummary>;

export const SubjectParams = z.object({ subject: Subject });
