/** Why a record was delayed, shortened or lost, or a prompt or an evaluation failed. */
export type GoldtraceErrorCode =
  | 'invalid_config'
  | 'unserializable'
  | 'queue_full'
  | 'too_large'
  | 'unauthorized'
  | 'rejected'
  | 'unavailable'
  | 'timeout'
  | 'mask_failed'
  | 'missing_variable'
  | 'invalid_template'
  | 'internal';

/** A failure of the SDK. In tracing it is passed to `onError` and listed by `flush()`. Only prompts and evaluations throw it. */
export class GoldtraceError extends Error {
  override readonly name = 'GoldtraceError';
  readonly code: GoldtraceErrorCode;
  /** The HTTP status, when the server replied. */
  readonly status: number | undefined;

  constructor(code: GoldtraceErrorCode, message: string, details: { status?: number; cause?: unknown } = {}) {
    super(message, 'cause' in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.status = details.status;
  }
}

export type Report = (error: GoldtraceError) => void;

/** Calls the app's handler, which may throw or reject. */
export function notify(onError: (error: GoldtraceError) => unknown, error: GoldtraceError): void {
  new Promise((resolve) => resolve(onError(error))).catch(() => {});
}

/** Anything can be thrown, including a value that has no text form. */
export function messageOf(thrown: unknown): string {
  try {
    return String((thrown as Error | undefined)?.message ?? thrown);
  } catch {
    return 'unknown error';
  }
}

export function unserializable(what: string, cause: unknown): GoldtraceError {
  return new GoldtraceError('unserializable', `${what} cannot be written as JSON: ${messageOf(cause)}`, { cause });
}

export function internal(cause: unknown): GoldtraceError {
  return new GoldtraceError('internal', `A call was not fully traced: ${messageOf(cause)}`, { cause });
}

const WARNING_INTERVAL_MS = 60_000;

/** Limits each code separately, so that a flood of one failure does not hide another. */
export function consoleWarner(): Report {
  const codes = new Map<GoldtraceErrorCode, { quietUntil: number; skipped: number }>();
  return ({ code, message }) => {
    const last = codes.get(code);
    if (last && Date.now() < last.quietUntil) {
      last.skipped++;
      return;
    }
    codes.set(code, { quietUntil: Date.now() + WARNING_INTERVAL_MS, skipped: 0 });
    console.warn(`[goldtrace] ${message}${last?.skipped ? ` (${last.skipped} more since the last warning)` : ''}`);
  };
}
