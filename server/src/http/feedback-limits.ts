import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { FeedbackLimits } from '../access/feedback-limits.ts';
import { networkOf } from '../lib/addresses.ts';
import { isJsonObject } from '../lib/json.ts';

const isPublicKey = ({ principal }: FastifyRequest): boolean => !principal.permissions.includes('ingest');

/** Langfuse's SDKs put their list under `batch`. */
function eventsIn(body: unknown): number {
  const events = isJsonObject(body) ? body.batch : body;
  return Array.isArray(events) ? events.length : 1;
}

/** Only the routes that a `feedback` key may call get the hooks, so traces pay nothing for them. */
export function limitFeedbackKeys(app: FastifyInstance, limits: FeedbackLimits): void {
  async function refuseEarly(request: FastifyRequest): Promise<void> {
    if (isPublicKey(request)) limits.refuseExhausted(request.principal, networkOf(request.ip));
  }

  async function count(request: FastifyRequest): Promise<void> {
    const { principal, ip, body, bodyBytes } = request;
    if (isPublicKey(request)) await limits.take(principal, networkOf(ip), { events: eventsIn(body), bytes: bodyBytes });
  }

  app.addHook('onRoute', (route) => {
    if (![route.config?.permission].flat().includes('feedback')) return;
    route.onRequest = [route.onRequest ?? [], refuseEarly].flat();
    route.preValidation = [route.preValidation ?? [], count].flat();
  });
}
