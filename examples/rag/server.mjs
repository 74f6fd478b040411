// The app as an endpoint: POST {"input": "…"}. It has no sign-in, so it listens on loopback only.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { fingerprint, generate, goldtrace } from './app.mjs';

/** @type {(request: import('node:http').IncomingMessage) => Promise<[number, object]>} */
async function handle(request) {
  const body = /** @type {{ input?: unknown } | null} */ (await json(request).catch(() => null));
  const question = body?.input;
  if (typeof question !== 'string') return [400, { error: 'Send {"input": "your question"}.' }];
  // The header is how a test's input is told from a customer's. Without this scope, held-out cases would be stored as traces.
  return goldtrace.scope({ traceparent: request.headers.traceparent }, async () => {
    const answer = await generate(question);
    return [200, { ...answer, calls: goldtrace.drawCalls() }];
  });
}

const server = createServer(async (request, response) => {
  const [status, body] = await handle(request).catch((error) => [502, { error: error.message }]);
  response.writeHead(Number(status), { 'content-type': 'application/json' }).end(JSON.stringify(body));
}).listen(Number(process.env.PORT ?? 8787), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`Listening on http://127.0.0.1:${port} with the index ${fingerprint}`);
});

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => server.close(() => goldtrace.flush()));
