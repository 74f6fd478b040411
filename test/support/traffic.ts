import { randomUUID } from 'node:crypto';
import { thumb, trace } from './client.ts';

export const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();

/**
 * Sends `count` traces a millisecond apart, starting `hours` ago. `each(index)` gives a trace's own fields, where
 * `down` adds a thumbs-down and `feedback` any other event. Returns their ids.
 */
export async function sendTraffic(api, { count, hours = 0.01, each = () => ({}), ...shared }) {
  const start = Date.parse(hoursAgo(hours));
  const events = [];
  const traces = Array.from({ length: count }, (_, index) => {
    const { down, feedback, ...fields } = { ...shared, ...each(index) };
    const traceId = randomUUID();
    if (down) events.push(thumb(traceId, 'down'));
    if (feedback) events.push({ traceId, ...feedback });
    return trace(traceId, { timestamp: new Date(start + index).toISOString(), ...fields });
  });
  // Feedback goes first, so that no check can see a trace without it.
  if (events.length) await api.post('/api/feedback', events);
  await api.post('/api/traces', traces);
  return traces.map(({ traceId }) => traceId);
}

/** Applies the rules, and gives the open alerts. */
export async function checkAlerts(api) {
  await api.post('/api/alerts/check');
  return api.all('/api/alerts');
}

/** Raises one alert on a feature's errors. */
export async function breakFeature(api, feature = 'summary') {
  await sendTraffic(api, { feature, count: 60, each: (index) => index >= 50 && { error: 'The provider is down.' } });
  await api.post('/api/alerts/check');
}
