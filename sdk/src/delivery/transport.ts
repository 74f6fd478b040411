import { context, ROOT_CONTEXT } from '@opentelemetry/api';
import { suppressTracing } from '@opentelemetry/core';
import type { Server } from './config.ts';
import { readFailure, readResponse, type Outcome } from './outcome.ts';
import type { Route } from './routes.ts';

const COMMA = Buffer.from(',');

/** A POST if it has a body, and otherwise a GET. */
export function request(
  server: Server,
  path: string,
  body: Buffer | string | undefined,
  signal: AbortSignal,
): Promise<Response> {
  // The app's HTTP instrumentation would otherwise add this request to whichever trace started the timer.
  return context.with(suppressTracing(ROOT_CONTEXT), () =>
    fetch(server.url + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${server.apiKey}`, 'content-type': 'application/json' },
      body,
      // Following a redirect can turn the POST into a GET, whose 200 stores nothing.
      redirect: 'manual',
      signal,
    }),
  );
}

/** Makes one request and says what to do next. Never rejects. */
export async function post(server: Server, route: Route, records: Buffer[], timeoutMs: number): Promise<Outcome> {
  const url = server.url + route.path;
  try {
    const response = await request(server, route.path, bodyOf(route, records), AbortSignal.timeout(timeoutMs));
    return await readResponse(url, route, response);
  } catch (cause) {
    return readFailure(url, cause);
  }
}

function bodyOf({ prefix, suffix }: Route, records: Buffer[]): Buffer {
  const parts: Buffer[] = [];
  for (const record of records) parts.push(parts.length === 0 ? Buffer.from(prefix) : COMMA, record);
  return Buffer.concat([...parts, Buffer.from(suffix)]);
}
