import { z } from 'zod';
import { PageQuery } from '../lib/paging.ts';
import { AnyObject } from '../lib/schemas.ts';

export const AlertKind = z.enum(['series-drop', 'schedule-failed', 'judge-model-changed', 'judge-agreement-fell']);
export type AlertKind = z.infer<typeof AlertKind>;

export const Alert = z.object({
  id: z.uuid(),
  kind: AlertKind,
  message: z.string(),
  /** The ids of what it is about. */
  details: AnyObject,
  createdAt: z.string(),
  dismissedAt: z.string().nullable(),
});
export type Alert = z.infer<typeof Alert>;

export const AlertListQuery = PageQuery.extend({ state: z.enum(['open', 'all']).default('open') });
export type AlertListQuery = z.infer<typeof AlertListQuery>;
