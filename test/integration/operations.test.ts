import { expect } from 'vitest';
import { createClient, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { goldtrace } from '../support/process.ts';

test('both probes answer without a key', async ({ server }) => {
  for (const path of ['/healthz', '/readyz'])
    expect(await createClient(server.url).get(path)).toEqual({ status: 'ok' });
});

test("metrics need a key that may read, and show only that key's project", async ({ server, api, otherApi }) => {
  await api.post('/api/traces', trace('private-id'));
  await api.get('/api/traces/private-id');
  await api.send('GET', '/api/traces/missing');
  const refused = [createClient(server.url), await api.withScope('ingest')].map((one) => one.send('GET', '/metrics'));
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([401, 403]);

  const [own, other, operator] = await Promise.all(
    [api, otherApi, server.api].map((one) => one.send('GET', '/metrics')),
  );
  expect(own.headers.get('content-type')).toMatch(/^text\/plain; version=0.0.4/);
  expect(own.text.split('\n')).toEqual(
    expect.arrayContaining([
      'goldtrace_http_requests_total{route="POST /api/traces",status="200"} 1',
      'goldtrace_http_requests_total{route="GET /api/traces/:traceId",status="404"} 1',
      'goldtrace_http_request_duration_seconds_count{route="GET /api/traces/:traceId"} 2',
      'goldtrace_runs_queued 0',
    ]),
  );
  expect(own.text).not.toMatch(/private-id|process_|anonymous/);
  expect(other.text + operator.text).not.toContain('/api/traces');
  expect(operator.text).toMatch(/^process_resident_memory_bytes [1-9]/m);
  expect(operator.text).toContain('goldtrace_anonymous_requests_total{route="GET /metrics",status="401"} 1');
});

test("a request's id is in its reply, its error and the log, and a proxy's own is kept", async ({ installation }) => {
  const server = await installation.serve({ env: { GOLDTRACE_LOG_LEVEL: 'debug', GOLDTRACE_CONCURENCY: '4' } });
  const idOf = ({ headers }) => headers.get('x-request-id');
  for (const path of ['/api/traces/private-id', '/no-route', '/api/traces/%zz']) {
    const reply = await server.api.send('GET', path);
    expect([idOf(reply), reply.body.error.requestId]).toEqual([expect.stringMatching(/^[\da-f-]{36}$/), idOf(reply)]);
  }
  expect(idOf(await server.api.send('GET', '/healthz', undefined, { 'x-request-id': 'not "plain"' }))).toHaveLength(36);
  expect(idOf(await server.api.send('GET', '/api/traces', undefined, { 'x-request-id': 'edge-7' }))).toBe('edge-7');

  await server.printed(/"reqId":"edge-7","route":"GET \/api\/traces","status":200/);
  expect(server.output.stderr).not.toContain('private-id');
  expect(server.output.stderr).toContain('GOLDTRACE_CONCURENCY is not a setting');
});

test('every wrong setting is named at the start, and no value is shown', async () => {
  const wrong = [
    {
      DATABASE_URL: 'postgres://app:hush/hush@127.0.0.1/x',
      GOLDTRACE_SECRET_KEY: 'hush',
      GOLDTRACE_CONCURRENCY: 'hush',
    },
    { GOLDTRACE_PUBLIC_URL: 'https://example.org/?hush', GOLDTRACE_LOG_LEVEL: 'hush', OPENAI_BASE_URL: 'hush' },
    { GOLDTRACE_DATABASE_TIMEOUT_SECONDS: '0', GOLDTRACE_MODEL_TIMEOUT_SECONDS: '1.5', OPENAI_API_KEY: 'hush\nhush' },
  ];
  for (const env of wrong) {
    const { code, stderr } = await goldtrace(['worker'], { env }).exited;
    expect([code, Object.keys(env).filter((name) => !stderr.includes(name))]).toEqual([2, []]);
    expect(stderr).not.toContain('hush');
  }
});
