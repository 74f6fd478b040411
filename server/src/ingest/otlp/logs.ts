import { sha256 } from '../../lib/hashes.ts';
import { stringifyJson } from '../../lib/json.ts';
import { arrivalTime } from '../../lib/time.ts';
import type { IncomingSupplement } from '../span.ts';
import { contentOfEvent } from './conventions/gen-ai-events.ts';
import type { OtlpLog } from './decode.ts';

/** A record has no id. So it is named by its content and, since a user may say "yes" twice, by its count among its equals. */
export function readLogs(logs: readonly OtlpLog[]): IncomingSupplement[] {
  const counts = new Map<string, number>();
  return logs.map(({ traceId, spanId, event }) => {
    const digest = sha256(stringifyJson([traceId, spanId, event])).slice(0, 24);
    const count = counts.get(digest) ?? 0;
    counts.set(digest, count + 1);
    return {
      traceId,
      spanId,
      id: `${digest}-${count}`,
      timestamp: event.timestamp ?? arrivalTime(),
      content: contentOfEvent(event),
    };
  });
}
