import { GoldtraceError, type Report } from '../errors.ts';
import type { GoldtraceOptions, QueueLimits } from '../options.ts';

export interface Server {
  /** Has no trailing slash. */
  url: string;
  apiKey: string;
}

/** A longer delay makes `setTimeout` fire at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** The server's 16 MiB limit on a body, less room for what surrounds the records. */
export const MAX_RECORD_BYTES = 16 * 2 ** 20 - 4096;

const LIMITS: Record<keyof QueueLimits, { usual: number; min: number; max: number }> = {
  maxQueueRecords: { usual: 50_000, min: 1, max: Infinity },
  maxQueueBytes: { usual: 64 * 2 ** 20, min: 1, max: Infinity },
  maxBatchRecords: { usual: 1000, min: 1, max: 10_000 },
  // Fits the 1 MiB that nginx allows by default.
  maxBatchBytes: { usual: 1_000_000, min: 1, max: MAX_RECORD_BYTES },
  flushIntervalMs: { usual: 1000, min: 0, max: MAX_TIMER_MS },
  requestTimeoutMs: { usual: 10_000, min: 1, max: MAX_TIMER_MS },
};

export function resolveLimits(options: Partial<QueueLimits>, report: Report): QueueLimits {
  const resolve = (name: keyof QueueLimits): number => {
    const { usual, min, max } = LIMITS[name];
    const value = options[name] ?? usual;
    if (value >= min) return Math.floor(Math.min(value, max));
    report(new GoldtraceError('invalid_config', `${name} must be a number of at least ${min}. Using ${usual}.`));
    return usual;
  };
  const names = Object.keys(LIMITS) as (keyof QueueLimits)[];
  return Object.fromEntries(names.map((name) => [name, resolve(name)])) as Record<keyof QueueLimits, number>;
}

/** The server to send to, or the reason why nothing can be sent. The reason repeats neither value: both can be secret. */
export function resolveServer(
  options: GoldtraceOptions,
  consequence = 'Records are being dropped',
): Server | GoldtraceError {
  const unusable = (reason: string) => new GoldtraceError('invalid_config', `${consequence}: ${reason}`);

  const apiKey = String(options.apiKey || process.env.GOLDTRACE_API_KEY || '').trim();
  if (!apiKey) return unusable('there is no API key. Set GOLDTRACE_API_KEY or pass apiKey.');
  if (/[^!-~]/.test(apiKey)) return unusable('the API key holds a space or a character that no key has.');

  const address = options.url || process.env.GOLDTRACE_URL || 'http://127.0.0.1:4318';
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    return unusable('url or GOLDTRACE_URL must begin with http:// or https:// and hold no user name or password.');
  }
  return { url: url.origin + url.pathname.replace(/\/+$/, ''), apiKey };
}
