// Four weeks of the summariser's traffic. The answers are the model's. Their times, latencies, outages and
// feedback are made up here, and the tag and the comments say so.
import type { Goldtrace } from '@goldtrace/sdk';
import { DAY_MS, HOUR_MS } from '../lib/time.ts';
import { luckOf } from './luck.ts';
import { type Answer, FEATURE, type Version } from './summariser.ts';

/** From and until how many days ago each version served. */
export const SERVED = { 'v0-draft': [28, 18], v1: [18, 6], 'v2-shorter': [6, 0] } as const satisfies Partial<
  Record<Version, [number, number]>
>;
export type ServedVersion = keyof typeof SERVED;
export const HISTORY_DAYS = SERVED['v0-draft'][0];

const TRACES_AN_HOUR = 3;
const AGENTS = 400;
/** The share of sound answers that agents touch up. */
const TOUCHED_UP: Record<ServedVersion, number> = { 'v0-draft': 0.14, v1: 0.05, 'v2-shorter': 0.05 };
const OUTAGE_DAYS_AGO = 11;

export interface Handled extends Answer {
  traceId: string;
  disliked: boolean;
}

type Luck = (about: string) => number;

/** Traffic grows, is higher by day than by night, and halves at weekends. */
function timesBetween(start: number, end: number): number[] {
  const times: number[] = [];
  for (let time = start; time < end;) {
    times.push(time);
    const date = new Date(time);
    const growth = 1.3 - (0.6 * (Date.now() - time)) / (HISTORY_DAYS * DAY_MS);
    const daylight = 1 - 0.5 * Math.cos((date.getHours() / 12) * Math.PI);
    const perHour = TRACES_AN_HOUR * growth * daylight * (date.getDay() % 6 ? 1 : 0.6);
    time += ((0.2 + 1.6 * luckOf(`gap ${times.length}`)) * HOUR_MS) / perHour;
  }
  return times;
}

function feedbackOn({ ticket, category, output }: Answer, version: ServedVersion, luck: Luck) {
  const thumb = (value: 'up' | 'down', comment?: string) => ({ kind: 'thumb', value, comment }) as const;
  const edit = (changedCharRatio: number) => {
    const editedOutput = JSON.stringify({ summary: ticket.summary, category: ticket.category });
    return { kind: 'edited', changedCharRatio, ...(editedOutput !== output && { editedOutput }) } as const;
  };
  if (category !== ticket.category) {
    const fix = edit(0.3 + luck('ratio') / 10);
    if (luck('fixes') < 0.25) return [fix];
    const fault = category ? 'this went to the wrong team' : 'no category, so the ticket was never routed';
    return [thumb('down', `Simulated: ${fault}.`), ...(luck('fixes too') < 0.4 ? [fix] : [])];
  }
  if (luck('grumbles') < 0.015) return [thumb('down', 'Simulated: this leaves out what I needed.')];
  if (luck('touches up') < TOUCHED_UP[version]) return [edit(0.05 + luck('ratio') / 5)];
  return luck('likes') < 0.2 ? [thumb('up')] : [];
}

/** Records the version's days by going round its answers. Returns the traces that have an answer, the newest first. */
export function recordHistory(goldtrace: Goldtrace, version: ServedVersion, answers: readonly Answer[]): Handled[] {
  const daysAgo = (days: number): number => Date.now() - days * DAY_MS;
  const [from, until] = SERVED[version];
  const handled = timesBetween(daysAgo(from), daysAgo(until)).flatMap((time, turn): Handled[] => {
    const answer = answers[turn % answers.length];
    if (!answer) return [];
    const traceId = `ticket-${version}-${turn + 1}`;
    const luck: Luck = (about) => luckOf(`${traceId} ${about}`);
    const userId = `simulated-agent-${Math.floor(luck('agent') * AGENTS) + 1}`;
    const timestamp = new Date(time);
    const { model, input, output, inputTokens, outputTokens } = answer;
    const labels = { feature: FEATURE, promptVersion: version, model, userId, tags: ['simulated'] };
    const latencyMs = Math.round((300 + 3 * (inputTokens ?? 0)) * (0.8 + 0.4 * luck('speed') + luck('stall') ** 12));
    const call = { ...labels, traceId, timestamp, input, latencyMs };

    const inOutage = Math.abs(time - daysAgo(OUTAGE_DAYS_AGO)) < 4 * HOUR_MS;
    if (luck('fails') < (inOutage ? 0.4 : 0.006)) {
      goldtrace.record({ ...call, output: null, error: 'Simulated: the provider is overloaded.' });
      return [];
    }
    goldtrace.record({ ...call, output, inputTokens, outputTokens });
    const feedback = feedbackOn(answer, version, luck);
    for (const event of feedback) goldtrace.feedback({ traceId, userId, timestamp, ...event });
    return [
      { ...answer, traceId, disliked: feedback[0]?.kind === 'thumb' && answer.category !== answer.ticket.category },
    ];
  });
  return handled.reverse();
}
