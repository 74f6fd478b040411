import { context, ROOT_CONTEXT } from '@opentelemetry/api';
import { suppressTracing } from '@opentelemetry/core';
import type { Server } from './config.ts';
import { readFailure, readResponse, type Outcome } from './outcome.ts';
import type { Route } from './routes.ts';

const COMMA = Buffer.from(',');

/** Makes one request and says what to do next. Never rejects. */
export async function post(server: Server, route: Route, records: Buffer[], timeoutMs: number): Promise<Outcome> {
  const url = server.url + route.path;
  try {
    // The app's HTTP instrumentation would otherwise add this request to whichever trace started the timer.
    const response = await context.with(suppressTracing(ROOT_CONTEXT), () =>
      fetch(url, {
        method: 'POST',
        headers: { authorization: `Bearer ${server.apiKey}`, 'content-type': 'application/json' },
        body: bodyOf(route, records),
        // Following a redirect can turn the POST into a GET, whose 200 stores nothing.
        redirect: 'manual',
        signal: AbortSignal.timeout(timeoutMs),
      }),
    );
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
