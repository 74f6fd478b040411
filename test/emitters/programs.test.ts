import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test as base } from '../support/fixtures.ts';
import { launch, ROOT } from '../support/process.ts';
import { ANSWER, startProvider, TOOL_CALL } from './provider.ts';

const FOLDER = join(ROOT, 'examples/emitters');
const sourceOf = (name) => readFileSync(join(FOLDER, name), 'utf8');

const SYSTEM = { role: 'system', content: 'Answer in one sentence.' };
const QUESTION = { role: 'user', content: 'Where is order 1042?' };
const dollars = (perMillion) => expect.closeTo(perMillion / 1e6, 10);

const CALL = {
  feature: 'support',
  promptVersion: 'v7',
  sessionId: 'chat-12',
  userId: 'customer-3',
  model: 'gpt-4o-mini-2024-07-18',
  input: [SYSTEM, QUESTION],
  output: ANSWER,
  error: null,
  llmCalls: 1,
  inputTokens: 1000,
  outputTokens: 100,
  cachedInputTokens: 400,
  reasoningTokens: 60,
  costUsd: dollars(600 * 0.15 + 400 * 0.075 + 100 * 0.6),
};
const WITHOUT_SHARES = { cachedInputTokens: null, reasoningTokens: null, costUsd: dollars(1000 * 0.15 + 100 * 0.6) };

const onlyRejectedMetrics = (points) =>
  new RegExp(`^Received Partial Success response: .*"rejectedDataPoints":"?${points}"?,.*no metrics.*\n$`);

// A developer's own settings must not lead a program to their collector or their provider.
const unset = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^(OTEL|LANGFUSE|ANTHROPIC|TRACELOOP|OPENINFERENCE)_/.test(name))
    .map((name) => [name, undefined]),
);

const test = base.extend({
  /** Runs Node with an `ingest` key, and returns the one trace that arrived and what the libraries logged. */
  async run({ api }, use) {
    const provider = await startProvider();
    const { key } = await api.withScope('ingest');
    const settings = {
      otlp: { OTEL_EXPORTER_OTLP_ENDPOINT: api.url, OTEL_EXPORTER_OTLP_HEADERS: `Authorization=Bearer%20${key}` },
      langfuse: {
        LANGFUSE_BASE_URL: api.url,
        LANGFUSE_PUBLIC_KEY: 'goldtrace',
        LANGFUSE_SECRET_KEY: key,
        OTEL_METRICS_EXPORTER: 'none',
        OTEL_LOGS_EXPORTER: 'none',
      },
    };
    await use(async (args, { via = 'otlp', ...more } = {}) => {
      const env = {
        ...unset,
        ...settings[via],
        OTEL_LOG_LEVEL: 'warn',
        OPENAI_BASE_URL: `${provider.url}/v1`,
        OPENAI_API_KEY: 'scripted-key',
        ANTHROPIC_BASE_URL: provider.url,
        ANTHROPIC_API_KEY: 'scripted-key',
        ...more,
      };
      const { code, stdout, stderr } = await launch(process.execPath, args, { cwd: FOLDER, env }).exited;
      expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: `${ANSWER}\n` });
      const traces = await api.all('/api/traces');
      expect(traces, stderr).toHaveLength(1);
      return { trace: await api.get(`/api/traces/${traces[0].traceId}`), logged: stderr };
    });
    provider.close();
  },
});

test.for([
  ['http/protobuf', 'none'],
  ['http/protobuf', 'gzip'],
  ['http/json', 'none'],
  ['http/json', 'gzip'],
])('OpenTelemetry sends spans, logs and metrics as %s, compression %s', async ([protocol, compression], { run }) => {
  const { trace, logged } = await run(['opentelemetry.mjs'], {
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_EXPORTER_OTLP_COMPRESSION: compression,
  });
  expect(trace).toMatchObject({ ...CALL, ...WITHOUT_SHARES, spanCount: 2 });
  // One duration and two token counts.
  expect(logged).toMatch(onlyRejectedMetrics(3));
});

test('the AI SDK 7 counts each round of a tool loop once', async ({ run, api }) => {
  const { trace, logged } = await run(['ai-sdk.mjs']);
  expect(logged).toMatch(onlyRejectedMetrics(1));
  expect(trace).toMatchObject({
    ...CALL,
    llmCalls: 2,
    inputTokens: 2000,
    outputTokens: 200,
    cachedInputTokens: 800,
    reasoningTokens: 120,
    costUsd: dollars(1200 * 0.15 + 800 * 0.075 + 200 * 0.6),
  });

  const last = (kind) =>
    api.get(`/api/traces/${trace.traceId}/spans/${trace.spans.findLast((span) => span.kind === kind).spanId}`);
  const found = { order: '1042', status: 'shipped' };
  expect(await last('tool')).toMatchObject({ input: { order: '1042' }, output: found });
  expect(await last('llm')).toMatchObject({
    input: [
      SYSTEM,
      QUESTION,
      { role: 'assistant', content: null, tool_calls: [TOOL_CALL] },
      { role: 'tool', tool_call_id: TOOL_CALL.id, content: JSON.stringify(found) },
    ],
    output: ANSWER,
  });
});

test.for([
  ['ai-sdk-6.mjs', { timeToFirstTokenMs: expect.any(Number) }],
  ['openinference.mjs', { model: 'gpt-4o-mini' }],
  ['openllmetry.mjs', WITHOUT_SHARES],
  [
    'anthropic.mjs',
    {
      model: 'claude-haiku-4-5-20251001',
      cacheWriteInputTokens: 100,
      reasoningTokens: null,
      costUsd: dollars(500 * 1 + 400 * 0.1 + 100 * 1.25 + 100 * 5),
    },
  ],
])('%s arrives with its labels, content, tokens and cost', async ([program, differences], { run }) => {
  const { trace, logged } = await run([program]);
  expect(logged).toBe('');
  expect(trace).toMatchObject({ ...CALL, ...differences });
});

test.for([5, 6])('Langfuse %i sends spans, an image and scores', async (major, { run }) => {
  const source = sourceOf('langfuse.mjs');
  const older = source.replace(/@langfuse\/(client|otel|tracing)/g, 'langfuse-5-$1');
  const args = major === 6 ? ['langfuse.mjs'] : ['--input-type=module', '--eval', older];
  const { trace, logged } = await run(args, { via: 'langfuse' });

  const content = [
    { type: 'text', text: QUESTION.content },
    { type: 'image_url', image_url: { url: /data:image[^']+/.exec(source)[0] } },
  ];
  expect(logged).toBe('');
  expect(trace).toMatchObject({ ...CALL, input: [SYSTEM, { role: 'user', content }], spanCount: 2 });
  expect(trace.feedback.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    { kind: 'score', name: 'resolved', value: true },
    { kind: 'score', name: 'stars', value: 4, comment: 'It came after all.' },
  ]);
});

test('each snippet of the recipes stands in the program that its section links', () => {
  const sections = readFileSync(join(ROOT, 'docs/recipes.md'), 'utf8').split(/^#+ /m);
  const snippets = sections.flatMap((section) =>
    [...section.matchAll(/```(?:js|python)\n([^]*?)```/g)].map(([, code]) => ({ section, code })),
  );
  const linesOf = (code) => code.split('\n').flatMap((line) => (/^\s*((\/\/|#) …)?$/.test(line) ? [] : line.trim()));
  expect(snippets.length).toBeGreaterThanOrEqual(8);
  for (const { section, code } of snippets) {
    const [, program] = /\(\.\.\/examples\/emitters\/([\w.-]+)\)/.exec(section);
    expect(linesOf(sourceOf(program)), program).toEqual(expect.arrayContaining(linesOf(code)));
  }
});
