import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient } from '../client/api-client.ts';
import { plural } from '../lib/text.ts';
import type { Monitor } from '../monitors/schemas.ts';
import { FEATURE, OUTPUT_SCHEMA } from './summariser.ts';

const PATH = `/api/monitors/${FEATURE}`;

/** Gives the summariser a monitor, and says what it found in the traffic so far. */
export async function monitorSummaries(api: ApiClient): Promise<string> {
  const definition = { outputSchema: OUTPUT_SCHEMA, textField: 'summary', expect: { maxWords: 30 } };
  let monitor = await api.call<Monitor>('PUT', PATH, definition);
  while (monitor.backlog.reached || monitor.backlog.traces) {
    await sleep(200);
    monitor = await api.call<Monitor>('GET', PATH);
  }
  const { checked, failed } = monitor.pastWeek;
  return `A monitor needs no feedback to notice: ${failed} of ${plural(checked, 'answer')} fail its checks.`;
}
