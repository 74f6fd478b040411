import { expect, test } from 'vitest';
import { endpointTarget } from '../../server/src/engine/endpoint-target.ts';
import { parseJson, stringifyJson } from '../../server/src/lib/json.ts';
import { admitAll, newAttempt, TRACEPARENT } from '../support/attempt.ts';
import { listen } from '../support/listener.ts';

const OK = { body: { output: 'ok' } };

async function ask(script, { input = 'Hi', urlOf = (url) => url, ...config } = {}) {
  const server = await listen(script);
  const target = endpointTarget({ url: urlOf(server.url), headers: {}, timeoutSeconds: 60, ...config }, admitAll);
  const attempt = newAttempt();
  const answer = await target({ input, variables: { tone: 'dry' } }, attempt).catch((error) => ({ error }));
  return { ...answer, attempt, sent: server.requests };
}

test('an endpoint gets the case and its trace context, and 64-bit integers stay exact both ways', async () => {
  const reply = '{"output":{"order":9007199254740995},"context":[{"id":"doc-1"}],"costUsd":0.5}';
  const { attempt, sent, ...answer } = await ask(() => ({ body: reply }), {
    input: parseJson('{"order":9007199254740993}'),
    headers: { 'X-Tenant': 'acme' },
  });
  const text = '{"input":{"order":9007199254740993},"variables":{"tone":"dry"}}';
  expect(sent).toMatchObject([
    { text, headers: { traceparent: TRACEPARENT, 'x-tenant': 'acme', 'content-length': String(text.length) } },
  ]);
  expect(stringifyJson(attempt.request)).toBe(text);
  expect(answer).toMatchObject({ output: '{"order":9007199254740995}', retrievedIds: ['doc-1'] });
  expect(attempt.calls).toMatchObject([{ costUsd: 0.5 }]);
});

test.for([
  { fault: 'a dropped connection', first: ({ response }) => void response.destroy() },
  { fault: 'a cut body', first: ({ response }) => void response.write('{"out', () => response.destroy()) },
  { fault: 'a body that stalls', first: ({ response }) => void response.write('{"out'), timeoutSeconds: 1 },
  { fault: '408', first: () => ({ status: 408 }) },
  { fault: '429', first: () => ({ status: 429 }) },
])('$fault is retried', async ({ first, timeoutSeconds = 60 }) => {
  const { output, sent } = await ask((request) => (request.count === 1 ? first(request) : OK), { timeoutSeconds });
  expect([output, sent.length]).toEqual(['ok', 2]);
});

test.for([
  { reply: { status: 503, body: 'Busy' }, says: 'answered 503: Busy', tries: 4 },
  { reply: { status: 422, body: 'No input' }, says: 'answered 422: No input' },
  { reply: { status: 302, headers: { location: '/again' } }, says: 'redirects are not followed' },
  { reply: { body: '<html>' }, says: 'not JSON: <html>' },
  { reply: { status: 204 }, says: 'it is empty' },
  { reply: { body: { answer: 'ok' } }, says: 'output: is required' },
  { reply: { body: { output: 'x'.repeat(9e6) } }, says: 'larger than 8 MB' },
  ...[401, 403, 404].map((status) => ({ reply: { status }, says: `answered ${status}`, halts: true })),
])('the draw is not completed, and says "$says"', async ({ reply, says, tries = 1, halts = false }) => {
  const { error, sent } = await ask(() => reply);
  expect(error).toMatchObject({ reason: 'target_failed', halts, message: expect.stringContaining(says) });
  expect(sent).toHaveLength(tries);
});

test.for([200, 400])('credentials that come back with a %i are not kept', async (status) => {
  const echo = ({ url, headers }) => ({ status, body: { output: [url, headers, headers['x-auth'].split(' ')[1]] } });
  const { output, error, sent } = await ask(echo, {
    urlOf: (url) => `${url.replace('//', '//me:hidden%40password@')}/ask?api_key=hidden%2Fquery-key`,
    headers: { 'X-Auth': 'Bearer hidden-header-token', 'X-Tenant': 'acme-corporation' },
  });
  const basic = btoa('me:hidden@password');
  expect(sent).toMatchObject([
    { url: '/ask?api_key=hidden%2Fquery-key', headers: { authorization: `Basic ${basic}` } },
  ]);
  expect(output ?? error.message).toContain('[secret]');
  expect(output ?? error.message).not.toMatch(new RegExp(`hidden|${basic}`));
  if (status === 200) expect(output).toContain('acme-corporation');
});
