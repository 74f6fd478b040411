import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { listen } from '../../sdk/test/support/loopback.ts';
import { completion } from '../../sdk/test/support/model.ts';
import { message, replies, response, textPart } from '../../sdk/test/support/responses.ts';
import { test } from '../support/fixtures.ts';
import { launch, ROOT } from '../support/process.ts';

const SNIPPETS = [...readFileSync(join(ROOT, 'docs/sdk.md'), 'utf8').matchAll(/```ts\n(.*?)```/gs)].map(
  ([, code]) => code,
);
const IMPORT = /^import .*\n/gm;

// What the snippets take for granted.
const APP = `
  const [model, question, text, requestId, traceId, sessionId] = ['gpt-4o-mini', 'When?', 'Soon.', 't', 't', 's'];
  const [messages, user, request] = [[{ role: 'user', content: question }], { id: 'u' }, { headers: {} }];
  const index = { search: async () => [{ id: 'kb-7', content: 'Refunds take a week.', score: 0.9 }] };
  const acme = { generate: async () => ({ text, tokens: { in: 3, out: 4 } }) };
  const { GOLDTRACE_URL: goldtraceUrl, FEEDBACK_KEY: feedbackKey } = process.env;
  const yourProcessor = new (await import('@opentelemetry/sdk-node')).tracing.NoopSpanProcessor();`;

/** Each snippet is a block inside the one before, so it sees what that defined and may use its names again. */
function programOf(snippets) {
  const code = snippets.join('{\n');
  return `${code.match(IMPORT).join('')}${APP}\n${code.replace(IMPORT, '')}${'}'.repeat(snippets.length - 1)}`;
}

test("the SDK manual's snippets run as they are written", async ({ api }) => {
  const answer = replies(response([message(textPart('In a week.'))]));
  const provider = await listen(({ url }, _body, reply) => (url === '/responses' ? answer : completion())(reply));
  const env = {
    ...{ GOLDTRACE_URL: api.url, GOLDTRACE_API_KEY: api.key, FEEDBACK_KEY: (await api.withScope('feedback')).key },
    ...{ OPENAI_BASE_URL: provider.url, OPENAI_API_KEY: 'scripted' },
    ...{ OTEL_METRICS_EXPORTER: 'none', OTEL_LOGS_EXPORTER: 'none' },
  };
  await api.post('/api/prompts/summary/versions', {
    version: 'v7',
    model: 'm',
    messages: [{ role: 'user', content: '{{ ticket }}' }],
  });
  await api.put('/api/prompts/summary/labels/production', { version: 'v7' });
  await api.put('/api/datasets/tickets', {});
  await api.post(
    '/api/datasets/tickets/cases',
    ['dev', 'held-out'].map((split) => ({ id: split, split, input: split, expect: { mustRetrieve: ['kb-7'] } })),
  );
  // The two ways to start OpenTelemetry exclude each other.
  const isStart = (code) => code.includes('startGoldtrace');
  for (const snippets of [SNIPPETS.filter((code) => !isStart(code)), SNIPPETS.filter(isStart)]) {
    const args = ['--input-type=module', '-e', programOf(snippets)];
    expect(await launch(process.execPath, args, { cwd: ROOT, env }).exited).toMatchObject({ code: 0, stderr: '' });
  }

  expect(await api.all('/api/traces')).toHaveLength(7);
  expect(await api.all('/api/release-checks')).toMatchObject([{ verdict: 'pass' }]);
  const { feedback } = await api.get('/api/traces/t');
  expect(feedback.map(({ kind }) => kind).sort()).toEqual(['edited', 'thumb']);
});
