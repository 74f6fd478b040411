import { expect, test } from 'vitest';
import { connect, llmTrace } from './support/backend.ts';

const versionOf = (version: string, content = 'Hello {{ user.name }}.') => ({
  status: 200,
  body: { version, model: 'm', provider: null, params: { seed: 1 }, messages: [{ role: 'system', content }] },
});
const fallback = { model: 'spare', messages: [{ role: 'system', content: 'Hi {{ name }}.' }] } as const;

test('callers share one fetch, and a version is never fetched again', async () => {
  const { backend, goldtrace } = await connect();
  backend.intercept = () => versionOf('v/1');
  const get = () => goldtrace.getPrompt('a b', { version: 'v/1', maxAgeMs: 0 });
  await Promise.all([get(), get()]);
  const prompt = await get();
  await goldtrace.getPrompt('a b');

  expect(backend.requests.map(({ path }) => path)).toEqual([
    '/api/prompts/a%20b/versions/v%2F1',
    '/api/prompts/a%20b/labels/production',
  ]);
  prompt.render({ user: { name: 'Ada' } }).params.seed = 2;
  expect(prompt.render({ user: { name: '{{ user }}' } })).toEqual({
    messages: [{ role: 'system', content: 'Hello {{ user }}.' }],
    model: 'm',
    params: { seed: 1 },
  });
  expect(() => prompt.render({ user: { secret: 'x' } })).toThrow('The prompt "a b" has no value for {{ user.name }}.');
});

test('a copy is served while the server hangs or fails, and a moved label arrives in the background', async () => {
  const { backend, goldtrace, errors } = await connect();
  const get = async () => (await goldtrace.getPrompt('p', { maxAgeMs: 0, timeoutMs: 6e5 })).version;
  backend.intercept = () => versionOf('v1');
  await get();

  let reply = (_answer: { status: number }) => {};
  backend.intercept = () => new Promise((resolve) => (reply = resolve));
  await expect.poll(async () => [await get(), backend.requests.length]).toEqual(['v1', 2]);
  expect(await get()).toBe('v1');
  backend.intercept = () => versionOf('v2');
  reply({ status: 503 });
  await expect.poll(get).toBe('v2');
  expect(errors).toMatchObject([{ code: 'unavailable', message: expect.stringContaining('version v1 is in use') }]);
});

test('a cold start in an outage throws, or uses the fallback and waits only once', async () => {
  const { backend, goldtrace } = await connect();
  backend.intercept = () => ({ status: 404, body: { error: { message: 'No prompt "q".' } } });
  await expect(goldtrace.getPrompt('q')).rejects.toMatchObject({ status: 404, message: 'No prompt "q".' });

  backend.intercept = () => new Promise(() => {});
  const first = await goldtrace.getPrompt('p', { fallback, timeoutMs: 50 });
  expect(first).toMatchObject({ isFallback: true, version: 'fallback' });
  expect(first.render({ name: 'Ada' }).messages).toEqual([{ role: 'system', content: 'Hi Ada.' }]);
  expect((await goldtrace.getPrompt('p', { fallback, timeoutMs: 6e5 })).isFallback).toBe(true);

  backend.intercept = () => versionOf('v1');
  await expect.poll(async () => (await goldtrace.getPrompt('p', { fallback, maxAgeMs: 0 })).version).toBe('v1');
});

test('rendered messages stamp a span and a record, through the mask', async () => {
  const { backend, goldtrace, onlySpan } = await connect({ mask: (text) => text.replace('Ada', '***') });
  backend.intercept = ({ path }) => (path.includes('prompts') ? versionOf('v3', '{{ name }}') : undefined);
  const { messages } = (await goldtrace.getPrompt('p')).render({ name: 'Ada' });
  goldtrace.span({ kind: 'llm', input: messages }, () => 'Hi');
  goldtrace.record(llmTrace('a', { input: messages }));

  expect((await onlySpan()).attributes).toMatchObject({
    'goldtrace.prompt_version': 'v3',
    'goldtrace.variables': '{"name":"***"}',
  });
  expect(backend.traces).toMatchObject([{ feature: 'summary', promptVersion: 'v3', variables: { name: '***' } }]);
});
