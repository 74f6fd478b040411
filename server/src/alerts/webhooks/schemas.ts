import { z } from 'zod';
import { OutboundUrl } from '../../lib/addresses.ts';
import { IdParams } from '../../lib/schemas.ts';
import { Alert, AlertKind, Subject } from '../schemas.ts';

const Fields = z.strictObject({
  name: z.string().trim().min(1).max(200),
  url: OutboundUrl,
  format: z.enum(['json', 'slack']),
  /** Empty for every kind. */
  kinds: z.array(AlertKind).max(50),
  /** Empty for every subject. */
  subjects: z.array(Subject).max(200),
  enabled: z.boolean(),
});

export const NewWebhook = Fields.extend({
  format: Fields.shape.format.default('json'),
  kinds: Fields.shape.kinds.default([]),
  subjects: Fields.shape.subjects.default([]),
  enabled: Fields.shape.enabled.default(true),
});
export type NewWebhook = z.infer<typeof NewWebhook>;

export const WebhookChanges = Fields.partial();
export type WebhookChanges = z.infer<typeof WebhookChanges>;

export const Attempt = z.object({
  at: z.string(),
  durationMs: z.number(),
  /** Null when no reply came. */
  status: z.int().nullable(),
  /** Null for a success. */
  error: z.string().nullable(),
});
export type Attempt = z.infer<typeof Attempt>;

export const Delivery = z.object({
  /** Sent as `webhook-id`. */
  id: z.uuid(),
  /** Null for a test. */
  alert: Alert.pick({ id: true, kind: true, message: true }).nullable(),
  state: z.enum(['pending', 'delivered', 'failed']),
  /** The earliest time of its next attempt. */
  dueAt: z.string().nullable(),
  attempts: z.array(Attempt),
  createdAt: z.string(),
});
export type Delivery = z.infer<typeof Delivery>;

export const Webhook = z.object({
  ...Fields.omit({ url: true }).shape,
  id: z.uuid(),
  /** The rest of the URL is never shown. */
  origin: z.string(),
  createdAt: z.string(),
  lastDelivery: Delivery.shape.state.nullable(),
});
export type Webhook = z.infer<typeof Webhook>;

export const WebhookWithSecret = Webhook.extend({ secret: z.string() });
export type WebhookWithSecret = z.infer<typeof WebhookWithSecret>;

export const DeliveryParams = IdParams.extend({ deliveryId: IdParams.shape.id });
