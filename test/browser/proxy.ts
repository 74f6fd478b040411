import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { onTestFinished } from 'vitest';

/** Serves `target` under a sub-path, and nothing outside it. */
export async function startProxy(target, prefix) {
  const proxy = createServer((incoming, outgoing) => {
    const path = incoming.url === prefix ? '/' : incoming.url.slice(prefix.length);
    if (!incoming.url.startsWith(prefix) || !path.startsWith('/')) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const forward = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(request(target + path, { method, headers }, forward));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  return { url: `http://127.0.0.1:${proxy.address().port}${prefix}`, close: () => proxy.close().closeAllConnections() };
}

/** The same until the test ends. Returns the address. */
export async function behindProxy(target, prefix) {
  const { url, close } = await startProxy(target, prefix);
  onTestFinished(close);
  return url;
}
