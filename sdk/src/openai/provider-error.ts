import type { Failure } from '../tracing/failure.ts';
import type { Maybe } from './endpoint.ts';

export interface ProviderError {
  code?: Maybe<string | number>;
  type?: Maybe<string>;
  message?: string;
}

/** A failure that came under a 200, which openai returns as a success. */
export function reportedFailure(details: Maybe<ProviderError>): Failure {
  return {
    type: String(details?.code ?? details?.type ?? 'provider_error'),
    message: String(
      details?.message ?? (typeof details === 'string' ? details : 'The provider failed during generation.'),
    ),
  };
}

export function unexpectedReply(expected: string): Failure {
  return { type: 'invalid_response', message: `The reply is not ${expected}.` };
}
