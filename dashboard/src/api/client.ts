import { session } from '../app/session.svelte.ts';
import { parseJson, stringifyJson, tryParseJson } from '../lib/json.ts';
import { connection } from './connection.svelte.ts';

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

interface RequestOptions {
  body?: unknown;
  projectId?: number;
  signal?: AbortSignal;
}

export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly status: number;

  constructor(status: number, body: string) {
    // A proxy's error page is not in the API's format.
    const reply = tryParseJson(body) as { error?: { message?: string } } | null | undefined;
    super(reply?.error?.message ?? `The server answered with status ${status}. Try again in a moment.`);
    this.status = status;
  }
}

export async function request<Reply = null>(
  method: Method,
  path: string,
  { body, projectId = session.projectId, signal }: RequestOptions = {},
): Promise<Reply> {
  // Relative to the page, so that a sub-path is kept.
  const response = await fetch(`api${path}`, {
    method,
    signal,
    headers: {
      'x-goldtrace-project': String(projectId),
      ...(body !== undefined && { 'content-type': 'application/json' }),
    },
    body: body === undefined ? undefined : stringifyJson(body),
  }).catch((cause: unknown) => {
    connection.lose();
    throw new Error('Goldtrace cannot be reached. Check that the server is running.', { cause });
  });
  const text = await response.text();
  if (response.status === 401) {
    if (session.current) session.hasExpired = true;
    session.current = null;
  }
  // A proxy answers so, and not in JSON, when there is no server behind it.
  if ([502, 503, 504].includes(response.status) && !tryParseJson(text)) connection.lose();
  if (!response.ok) throw new ApiError(response.status, text);
  return (text ? parseJson(text) : null) as Reply;
}
