import type { IncomingHttpHeaders } from 'node:http';
import { Outage } from '../calling.ts';
import { NotCompleted } from '../types.ts';

export interface Failure {
  /** Missing for an error that came inside a success. */
  status: number | undefined;
  headers?: IncomingHttpHeaders;
  message: string;
  /** A 429 may be a rate limit, which passes with time, or an empty account, which does not. */
  isBilling: boolean;
  /** The field of our request that was refused. */
  param?: string | null;
}

/** By the code or the type of an error in OpenAI's form. */
export function isBillingError(problem: { code?: unknown; type?: unknown } | undefined): boolean {
  return /insufficient_quota|credit_balance_exhausted|(usage|spend)_limit_exceeded|^402 /.test(
    `${problem?.code} ${problem?.type}`,
  );
}

export function classify({ status, headers, message, isBilling, param }: Failure): NotCompleted | Outage {
  if (isBilling || status === 402) return new NotCompleted('billing', message, { halts: true });
  // Both OpenAI and Anthropic overrule their status with this header.
  const advised = status && headers?.['x-should-retry'];
  const mayPass = !status || status >= 500 || [408, 409, 429].includes(status);
  if (mayPass && advised === 'false') return new NotCompleted('provider_unavailable', message);
  if (mayPass || advised === 'true') return new Outage(message, headers);
  if (status < 400) {
    const advice = `The provider answered ${status}, and redirects are not followed. Set its final URL.`;
    return new NotCompleted('provider_refused', advice, { halts: true });
  }
  return new NotCompleted('provider_refused', param ? `(parameter ${param}) ${message}` : message, {
    halts: status === 401 || status === 404,
  });
}
