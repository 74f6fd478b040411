import { parseJson } from '../json.ts';
import type { Call } from './call.ts';

/**
 * The response of a streamed call, for an app that reads or forwards the server-sent events itself.
 * A clone would not do: it keeps the model generating after the app cancels, and cannot hide the usage chunk.
 */
export function tapResponse(response: Response, request: AbortController, call: Call): Response {
  if (!response.body) return response;
  const events = call.tap(splitEvents(response.body), dataOf);
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await events.next();
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      },
      cancel() {
        call.cancel();
        request.abort();
      },
    },
    // No reading ahead, so that an app that only wanted the headers can still await the parsed stream.
    { highWaterMark: 0 },
  );
  const tapped = new Response(body, response);
  tapped.headers.delete('content-length');
  return Object.defineProperty(tapped, 'url', { value: response.url });
}

/** Each event with the blank line that ends it, so that joining them gives back the body. */
async function* splitEvents(body: AsyncIterable<Uint8Array>): AsyncGenerator<string, void> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const bytes of body) {
    rest += decoder.decode(bytes, { stream: true });
    let start = 0;
    for (const blankLine of rest.matchAll(/\r?\n\r?\n/g)) {
      yield rest.slice(start, (start = blankLine.index + blankLine[0].length));
    }
    rest = rest.slice(start);
  }
  if (rest) yield rest;
}

function dataOf(event: string): unknown {
  const lines = event.split('\n').filter((line) => line.startsWith('data:'));
  return parseJson(lines.map((line) => line.slice('data:'.length)).join('\n'));
}
