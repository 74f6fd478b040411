import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A local server for one test. `script({url, headers, text, body, count, response})` returns
 * `{status, headers, body}`, or nothing if it answers through `response` or not at all.
 */
export async function listen(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const sent = await text(incoming);
    const request = { url: incoming.url, headers: incoming.headers, text: sent, body: JSON.parse(sent) };
    const reply = await script({ ...request, count: requests.push(request), response });
    if (!reply) return;
    const { status = 200, headers, body = '' } = reply;
    response
      .writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1', ...headers })
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => (server.closeAllConnections(), void server.close()));
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
