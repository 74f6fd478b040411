export const UNKNOWN = 'Unknown';

// The words are English, so the numbers beside them are too. Times follow the viewer.
const numbers = (options?: Intl.NumberFormatOptions): ((value: number) => string) =>
  new Intl.NumberFormat('en', options).format;

const count = numbers();
const oneDecimal = numbers({ maximumFractionDigits: 1 });
const twoDigits = numbers({ maximumSignificantDigits: 2 });
const signed = numbers({ maximumFractionDigits: 1, signDisplay: 'exceptZero' });
const dollars = (minimumFractionDigits: number): ((value: number) => string) =>
  numbers({ style: 'currency', currency: 'USD', minimumFractionDigits });
const [cents, fourPlaces, sixPlaces] = [dollars(2), dollars(4), dollars(6)];

export function formatCount(value: number | null): string {
  return value === null ? UNKNOWN : count(value);
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** Never rounds to 0% or 100%, which would claim "none" or "all". */
export function formatRate(rate: number): string {
  if (rate > 0 && rate < 0.001) return '<0.1%';
  if (rate > 0.999 && rate < 1) return '>99.9%';
  return `${oneDecimal(rate * 100)}%`;
}

/** A difference between two rates, in percentage points. */
export function formatChange(change: number): string {
  return signed(change * 100).replace('-', '−');
}

export function formatChance(chance: number): string {
  return chance < 0.0001 ? 'under 0.01%' : `${twoDigits(chance * 100)}%`;
}

export function formatCost(costUsd: number | null): string {
  if (costUsd === null) return UNKNOWN;
  if (costUsd === 0 || costUsd >= 1) return cents(costUsd);
  if (costUsd < 0.000001) return '<$0.000001';
  return costUsd < 0.001 ? sixPlaces(costUsd) : fourPlaces(costUsd);
}

/** A sum that leaves out unpriced calls is a lower bound. */
export function formatTotalCost({ costUsd, unpricedCalls }: { costUsd: number | null; unpricedCalls: number }): string {
  return `${costUsd !== null && unpricedCalls ? 'Over ' : ''}${formatCost(costUsd)}`;
}

export function unpricedNote(costUsd: number | null, unpricedCalls: number): string | undefined {
  if (!unpricedCalls) return undefined;
  return `${costUsd === null ? '' : 'Leaves out '}${plural(unpricedCalls, 'unpriced call')}`;
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return UNKNOWN;
  if (ms > 0 && ms < 0.05) return '<0.1 ms';
  if (ms < 999.5) return `${ms < 10 ? oneDecimal(ms) : Math.round(ms)} ms`;
  return ms < 120_000 ? `${oneDecimal(ms / 1000)} s` : `${oneDecimal(ms / 60_000)} min`;
}

const MINUTE = { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' } as const;
const thisYear = new Intl.DateTimeFormat(undefined, MINUTE);
const otherYear = new Intl.DateTimeFormat(undefined, { ...MINUTE, year: 'numeric' });
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'long' });

export function formatTime(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return time;
  return (date.getFullYear() === new Date().getFullYear() ? thisYear : otherYear).format(date);
}

export function formatExactTime(time: string): string {
  return exact.format(new Date(time));
}
