// Times are ISO 8601 text in UTC. They keep microseconds, which Date drops and paging needs.

export function toMicros(time: string): number {
  const belowMillisecond = /\.\d{3}(\d{1,3})/.exec(time)?.[1] ?? '';
  return Date.parse(time) * 1000 + Number(belowMillisecond.padEnd(3, '0'));
}

export function fromMicros(micros: number): string {
  const time = new Date(Math.floor(micros / 1000)).toISOString();
  const rest = micros % 1000;
  return rest ? `${time.slice(0, -1)}${String(rest).padStart(3, '0')}Z` : time;
}

export function toUtc(time: string): string {
  return fromMicros(toMicros(time));
}

let lastMicros = 0;

/** Never gives one time twice, so that records without a timestamp keep their order of arrival. */
export function arrivalTime(): string {
  lastMicros = Math.max(lastMicros + 1, Date.now() * 1000);
  return fromMicros(lastMicros);
}

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

export const ago = (ms: number): string => new Date(Date.now() - ms).toISOString();
