import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient } from '../client/api-client.ts';
import { plural } from '../lib/text.ts';
import { ago, DAY_MS } from '../lib/time.ts';
import type { Monitor } from '../monitors/schemas.ts';
import { HISTORY_DAYS } from './history.ts';
import { FEATURE, OUTPUT_SCHEMA } from './summariser.ts';

const PATH = `/api/monitors/${FEATURE}`;

/** Gives the summariser a monitor, and says what it found in the traffic so far. */
export async function monitorSummaries(api: ApiClient): Promise<string> {
  const definition = { outputSchema: OUTPUT_SCHEMA, textField: 'summary', expect: { maxWords: 30 } };
  const checkSince = ago((HISTORY_DAYS + 1) * DAY_MS);
  let monitor = await api.call<Monitor>('PUT', PATH, { ...definition, checkSince });
  while (monitor.backlog.reached || monitor.backlog.traces) {
    await sleep(200);
    monitor = await api.call<Monitor>('GET', PATH);
  }
  const { checked, failed } = monitor.pastWeek;
  return `A monitor needs no feedback to notice: ${failed} of ${plural(checked, 'answer')} of the past week fail its checks.`;
}
