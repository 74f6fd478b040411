import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { test as base, expect } from 'vitest';
import { trace } from '../support/client.ts';
import { createInstallation } from '../support/installation.ts';
import { startModel } from '../support/model.ts';

// Each input here would take gigabytes or hours without its limit. The cap and the tests' time-out make that a failure.
const test = base.extend({
  model: [
    async ({}, use) => {
      const model = await startModel();
      await use(model);
      model.close();
    },
    { scope: 'file' },
  ],
  api: [
    async ({ model }, use) => {
      const installation = await createInstallation(model);
      const { api } = await installation.serve({ env: { NODE_OPTIONS: '--max-old-space-size=768' } });
      await api.dataset([{ id: 'a', input: { word: 'x' }, expect: { maxWords: 9 } }]);
      await use(api);
      await installation.remove();
    },
    { scope: 'file' },
  ],
});

const MIB = 2 ** 20;
const GZIP = { 'content-encoding': 'gzip' };
const PROTOBUF = { 'content-type': 'application/x-protobuf' };
const IMPORT = '/api/datasets/d/import-previews';

const packed = (content) => gzipSync(content, { level: 1 });
const upload = (name, content) => ({ files: [{ name, base64: Buffer.from(content).toString('base64') }] });
const nestedLists = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const promptOf = (content) => ({ version: 'v', model: 'm', messages: [{ role: 'user', content }] });
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

const varint = (value) => (value < 128 ? [value] : [128 + (value % 128), ...varint(value >> 7)]);
/** Puts the bytes into one field for each number, the first innermost. */
const inFields = (numbers, bytes) =>
  numbers.reduce((inner, number) => Buffer.concat([Buffer.of(number * 8 + 2, ...varint(inner.length)), inner]), bytes);
const deepAttribute = (depth) => inFields([...times(depth, () => [1, 5]).flat(), 2, 9, 2, 2, 1], Buffer.of());

const LAUGHS = `a0: &a0 [lol]\n${times(60, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join('\n')}`;

// prettier-ignore
test.for([
  ['a body that inflates to 2 GiB', '/api/traces', () => Buffer.concat(Array(128).fill(packed(Buffer.alloc(16 * MIB)))), GZIP, 413, /16 MiB, after inflating/],
  ['20 million empty objects', '/v1/traces', () => packed(`[${'{},'.repeat(20e6)}{}]`), GZIP, 413, /4,000,000 values/],
  ['30 million empty spans', '/v1/traces', () => packed(inFields([2, 1], Buffer.alloc(60e6, Buffer.of(18, 0)))), { ...GZIP, ...PROTOBUF }, 413, /4,000,000 values/],
  ['a million levels of JSON', '/api/datasets/d/cases', () => `[{"id":"b","input":${nestedLists(1e6)},"expect":{}}]`, {}, 400, /nests/],
  ['5,000 levels of protobuf', '/v1/traces', () => deepAttribute(5000), PROTOBUF, 400, /depth/],
  ['a million levels in a file', IMPORT, () => upload('a.jsonl', `{"input":${nestedLists(1e6)}}`), {}, 200, /line 1.*nests/],
  ['20,000 levels of YAML', IMPORT, () => upload('a.yaml', `- input: ${nestedLists(20_000)}`), {}, 200, /nests|stack/],
  ['aliases that double sixty times', IMPORT, () => upload('a.yaml', LAUGHS), {}, 200, /aliases stand for more than 32 MiB/],
  ['a zip of 65 MiB of nothing', IMPORT, () => upload('a.zip', zipSync({ 'a.json': new Uint8Array(65 * MIB) }, { level: 1 })), {}, 413, /unpacks to more than 64 MiB/],
  ['a record of 5 million values', IMPORT, () => upload('a.jsonl', `{"input":[${'0,'.repeat(5e6)}0]}`), {}, 413, /4,000,000 values/],
  ['a row of 5 million cells', IMPORT, () => upload('a.csv', `id,input\n${'a,'.repeat(5e6)}`), {}, 200, /line 2.*cells/],
  ['a template of 3 GB', '/api/prompts/p/versions', () => promptOf("{{ 'a' * 3000000000 }}"), {}, 400, /256 MiB of memory/],
  ['a template that takes hours to scan', '/api/prompts/p/versions', () => promptOf(`{{ "}} ${'{# '.repeat(1e6)}" }}`), {}, 400, /timed out/],
])('refuses %s', async ([, path, body, headers, status, says], { api }) => {
  const reply = await api.send('POST', path, body(), headers);
  expect([reply.status, reply.text]).toEqual([status, expect.stringMatching(says)]);
  expect((await api.send('GET', '/healthz')).status).toBe(200);
});

test.for([
  ['deep', JSON.parse(`${'{"not":'.repeat(200)}{}${'}'.repeat(200)}`), /nests deeper than 100/],
  ['long', { enum: times(20_000, String) }, /100,000 characters/],
])('refuses a schema that is too %s', async ([, outputSchema, says], { api }) => {
  const { status, text } = await api.send('PUT', '/api/datasets/other', { outputSchema });
  expect([status, text]).toEqual([400, expect.stringMatching(says)]);
});

test.for([
  [
    'doubles a text',
    '{% set n = namespace(s=word) %}{% for i in range(50) %}{% set n.s = n.s ~ n.s %}{% endfor %}',
    /memory|timed out/,
  ],
  ['gives 40 million characters', '{{ word * 40000000 }}', /32,000,000 characters|timed out/],
  ['loops', '{% for i in range(9999) %}{% for j in range(9999) %}{{ word }}{% endfor %}{% endfor %}', /fuel|timed out/],
  [
    'takes long over few steps',
    '{% set s = word * 9000000 %}{% for i in range(9999) %}{{ s|upper|length }}{% endfor %}',
    /timed out/,
  ],
])('a template that %s ends its draw, and the next one works', async ([version, content, says], { api }) => {
  await api.prompt(version, content);
  const { notCompletedExample } = await api.run(version, { repeats: 1 });
  expect(notCompletedExample.detail).toMatch(says);
  await api.prompt('fine', '{{ word }}');
  expect(await api.run('fine', { repeats: 1 })).toMatchObject({ status: 'complete' });
});

test("a schema's pattern that backtracks for years ends its check, and decides no draw", async ({ api, model }) => {
  await api.put('/api/datasets/slow', { outputSchema: { type: 'string', pattern: '^(a+)+$' } });
  await api.post('/api/traces', trace('slow', { output: JSON.stringify(`${'a'.repeat(80)}!`) }));
  const { checks, caught } = await api.post('/api/review/slow/trial', { dataset: 'slow', expect: {} });
  expect(checks).toMatchObject([{ name: 'outputSchema', detail: expect.stringContaining('timed out') }]);
  expect(caught).toBe(false);

  model.script = () => JSON.stringify(`${'a'.repeat(80)}!`);
  await api.post('/api/datasets/slow/cases', [{ id: 'a', input: 'Q', split: 'dev', expect: {} }]);
  await api.prompt('v1', 'Answer.');
  expect(await api.run('v1', { dataset: 'slow', repeats: 1 })).toMatchObject({
    status: 'incomplete',
    passRate: null,
    notCompletedByReason: { schema_unchecked: 1 },
  });
});

test('a redaction pattern that rereads the text for each match hides what it had no time for', async ({ api }) => {
  await api.patch('/api/settings', { redaction: { patterns: [{ name: 'own', pattern: 'z.*y|z' }] } });
  await api.post('/api/traces', trace('reread', { output: `${'z '.repeat(25_000)}end` }));
  const { output } = await api.get('/api/traces/reread');
  expect(output).toMatch(/^(?:\[own:\w{12}\] ?)+$/);
});

test('others are answered while a large file is read, and its long numbers keep their digits', async ({ api }) => {
  const yaml = times(10_000, (i) => `- id: c${i}\n  input: { order: 9007199254740993, text: Question ${i} }\n`).join(
    '',
  );
  let isRead = false;
  // The fault at its end stops the import once it is read, so that no wait for the database lets others in.
  const reading = api.send('POST', '/api/judges/rubric/label-imports', upload('a.yaml', yaml).files[0]);
  void reading.finally(() => (isRead = true));
  let answered = 0;
  for (; !isRead; answered++) await api.get('/healthz');
  expect((await reading).text).toContain('output: is required');
  expect(answered).toBeGreaterThan(20);
  expect((await api.send('POST', IMPORT, upload('a.yaml', yaml))).text).toContain('"order":9007199254740993');
});
