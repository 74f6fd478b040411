import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { onTestFinished } from 'vitest';

/** Serves `target` under a sub-path, and nothing outside it, until the test ends. Returns the address. */
export async function behindProxy(target, prefix) {
  const proxy = createServer((incoming, outgoing) => {
    const path = incoming.url === prefix ? '/' : incoming.url.slice(prefix.length);
    if (!incoming.url.startsWith(prefix) || !path.startsWith('/')) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const forward = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(request(target + path, { method, headers }, forward));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}${prefix}`;
}
