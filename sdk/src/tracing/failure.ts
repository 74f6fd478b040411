import { messageOf } from '../errors.ts';

export interface Failure {
  /** Has few distinct values, as `error.type` should. */
  type: string;
  message: string;
  /** Set when the failure was thrown, and not just reported in a reply. */
  exception?: { type: string; stack: string | undefined };
}

/** The provider's code tells a rate limit from an empty account, though both are a 429. openai's errors have no name. */
export function describeError(error: unknown): Failure {
  const { code, stack } = Object(error) as { code?: unknown; stack?: unknown };
  const type = classOf(error) || '_OTHER';
  return {
    type: typeof code === 'string' && code ? code : type,
    message: messageOf(error),
    exception: { type, stack: typeof stack === 'string' ? stack : undefined },
  };
}

/** `APIUserAbortError` is what the clients of OpenAI, Anthropic and several others throw. */
export function isAbort(error: unknown): boolean {
  return (error as Error | undefined)?.name === 'AbortError' || classOf(error) === 'APIUserAbortError';
}

function classOf(error: unknown): string | undefined {
  return (error as { constructor?: { name?: string } } | undefined)?.constructor?.name;
}
