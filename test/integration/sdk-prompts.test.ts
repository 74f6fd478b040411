import { Goldtrace } from '@goldtrace/sdk';
import fc from 'fast-check';
import OpenAI from 'openai';
import { expect } from 'vitest';
import { createPrompt } from '../../sdk/src/prompts/prompt.ts';
import { toJson } from '../../sdk/src/json.ts';
import { render } from '../../server/src/engine/template.ts';
import { parseJson } from '../../server/src/lib/json.ts';
import { test } from '../support/fixtures.ts';

const PIECES = [
  ...['{{ a }}', '{{b}}', '{{ a.x }}', '{{ a[0] }}', '{{- b -}}', '{{ a | upper }}', '{{ b | tojson }}', '{{ é }}'],
  ...['{{ c | default("none") }}', '{{ c | trim }}', '{{ c | trim if c is defined else 1 }}', '{{ a + 1 }}'],
  ...['{% if b %}yes{% endif %}', '{% for one in a %}<{{ one }}>{% endfor %}', '{% raw %}{{ c | x }}{% endraw %}'],
  ...['{# {{ c }} #}', ' text ', '\n', '\r\n', '{', '}}', '{{', '😀'],
];

test('the SDK fills a template as the server does, and misses the same variables', async () => {
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('{{ b }}', '{% if %}', '<b>&', 9007199254740993n, 7n, 1e21, 2.5, { x: [1, null] }, new Date(0)),
  );
  const source = fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((pieces) => pieces.join(''));
  const seen = new Set();
  const outcome = (fill) => {
    try {
      return { text: fill() };
    } catch ({ message }) {
      return { missing: /no value for {{ (.*) }}/.exec(message)?.[1] };
    }
  };
  await fc.assert(
    fc.asyncProperty(source, fc.record({ a: value, b: value }, { requiredKeys: [] }), async (content, variables) => {
      const prompt = await createPrompt('p', { model: 'm', messages: [{ role: 'user', content }] }, false);
      const own = outcome(() => prompt.render(variables).messages[0].content);
      expect(own).toEqual(outcome(() => render(content, parseJson(toJson(variables)))));
      seen.add('text' in own ? 'filled' : own.missing ? 'missing' : 'invalid');
    }),
    { seed: 4, numRuns: 1500 },
  );
  expect(seen.size).toBe(3);
});

test("a fetched prompt's trace promotes to a clean case, which a run sends as the app did", async ({ api, model }) => {
  await api.prompt('v7', 'Answer for the {{ plan }} plan.', { params: { temperature: 0.2 } });
  await api.put('/api/prompts/p/labels/production', { version: 'v7' });
  await api.dataset([]);
  const goldtrace = new Goldtrace({ url: api.url, apiKey: (await api.withScope('ingest')).key });
  const openai = goldtrace.wrapOpenAI(new OpenAI({ baseURL: model.url, apiKey: 'key' }));

  const { messages, params, ...rest } = (await goldtrace.getPrompt('p')).render({ plan: '{{ gold }}' });
  const request = { ...params, model: rest.model, messages: [...messages, { role: 'user', content: 'Where is it?' }] };
  const traceId = goldtrace.traceIdOf(await openai.chat.completions.create(request));
  await goldtrace.flush();

  const variables = { plan: '{{ gold }}' };
  expect(await api.get(`/api/traces/${traceId}`)).toMatchObject({ feature: 'p', promptVersion: 'v7', variables });
  await api.post(`/api/review/${traceId}/promote`, { dataset: 'd', split: 'dev', expect: { mustInclude: ['ok'] } });
  expect(await api.all('/api/datasets/d/cases')).toMatchObject([{ input: 'Where is it?', variables }]);
  await api.run('v7', { repeats: 1 });
  expect(model.calls.map(({ body }) => body)).toEqual([request, request]);
});
