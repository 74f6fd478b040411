import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { verdict } from '../support/model.ts';
import { ROOT } from '../support/process.ts';

const system = (content = 'Old wording.') => ({ role: 'system', content });
const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });

async function disliked(api, fields, settings) {
  await api.post('/api/traces', trace('t', fields));
  await api.post('/api/feedback', thumb('t', 'down', { id: 'f1' }));
  await api.dataset([], settings);
}
const promote = (api, fields) =>
  api.post('/api/review/t/promote', { dataset: 'd', split: 'dev', expect: { mustInclude: ['sorry'] }, ...fields });

test('promotion closes the item and keeps the bad answer as the known failure', async ({ api }) => {
  await disliked(api);
  const promoted = await promote(api, { tags: ['cards'] });
  expect(await promote(api, { tags: ['cards'] })).toEqual(promoted);
  expect(await api.all('/api/review')).toEqual([]);
  expect(await api.all('/api/datasets/d/cases')).toMatchObject([
    {
      id: promoted.id,
      input: trace().input,
      knownFailure: trace().output,
      sourceTraceId: 't',
      tags: ['cards'],
      expect: { mustInclude: ['sorry'] },
    },
  ]);
});

test.for([
  { name: 'one question', input: [system(), user('Where is it?')], expected: 'Where is it?' },
  {
    name: 'a conversation',
    input: [{ role: 'developer', content: 'Old' }, user('Hi'), assistant('Hello'), user('Where?'), assistant('Bad')],
    expected: [user('Hi'), assistant('Hello'), user('Where?')],
  },
  {
    name: 'a request body',
    input: { model: 'm', system: 'Old', messages: [user([{ type: 'text', text: 'Where?' }])] },
    expected: 'Where?',
  },
  { name: 'messages as JSON text', input: JSON.stringify([system(), user('Where?')]), expected: 'Where?' },
  {
    name: 'an object',
    input: { ticket: 'Lost', prompt: 'a field of the app' },
    expected: { ticket: 'Lost', prompt: 'a field of the app' },
  },
  {
    name: 'a templated message',
    input: [user('Old wording: Lost card')],
    variables: { ticket: 'Lost card' },
    expected: { ticket: 'Lost card' },
  },
  {
    name: 'a variable that the user also typed',
    input: [user('I paid twice for my Premium plan')],
    variables: { plan: 'Premium' },
    expected: 'I paid twice for my Premium plan',
    kept: { plan: 'Premium' },
  },
  {
    name: 'a few-shot prompt',
    input: [user('Ticket: Example'), assistant('Summary'), user('Ticket: Lost card')],
    variables: { tickets: [' Lost card '] },
    expected: { tickets: [' Lost card '] },
  },
  {
    name: 'a Gemini request',
    input: { systemInstruction: 'Old', contents: [{ role: 'user', parts: [{ text: 'Where?' }] }] },
    expected: 'Where?',
  },
  {
    name: 'a templated system prompt',
    input: [system('Help Acme.'), user('Acme lost my card')],
    variables: { shop: 'Acme' },
    expected: 'Acme lost my card',
    kept: { shop: 'Acme' },
  },
])("the case of $name holds the user's side only", async ({ input, variables, expected, kept = null }, { api }) => {
  await disliked(api, { input, variables });
  const { id } = await promote(api);
  const stored = await api.get(`/api/datasets/d/cases/${id}`);
  expect([stored.input, stored.variables]).toEqual([expected, kept]);
});

test.for([
  {
    template: 'Write about {{ topic }} now',
    sent: ['Write about cats now'],
    variables: { topic: 'cats' },
    expected: { topic: 'cats' },
  },
  {
    template: 'Reply as help@shop.example to {{ input }}.',
    sent: ['Reply as help@shop.example to where is it.'],
    expected: 'where is it',
  },
  { template: 'Q: {{ input }}', sent: ['Q: Where?', 'Hello?'], expected: [user('Where?'), user('Hello?')] },
  { template: 'An example', sent: ['An example', 'Where is it?'], expected: 'Where is it?' },
])(
  'a stored prompt version is taken out exactly: $template',
  async ({ template, sent, variables, expected }, { api }) => {
    await api.prompt('v1', '', { messages: [system(), user(template)] });
    await disliked(api, { input: [system(), ...sent.map(user)], variables });
    expect(await api.get('/api/review/t/draft')).toMatchObject({ input: expected, variables: null });
  },
);

test('a trace with no word from the user needs an input from the reviewer', async ({ api }) => {
  await disliked(api, { input: [system()] });
  await expect(promote(api)).rejects.toThrow(/400.*pass the input yourself/);
  expect(await api.all('/api/review')).toHaveLength(1);
  await promote(api, { input: 'Typed by the reviewer' });
  expect(await api.all('/api/datasets/d/cases')).toMatchObject([{ input: 'Typed by the reviewer' }]);
});

test('redacted values become stand-ins that expectations can name', async ({ api }) => {
  await disliked(api, { input: 'I am lan@mail.example.org', output: 'Hello lan@mail.example.org' });
  const expectations = { mustExclude: [(await api.get('/api/traces/t')).input.slice(5)] };
  expect((await api.post('/api/review/t/trial', { dataset: 'd', expect: expectations })).caught).toBe(true);
  await promote(api, { expect: expectations });
  const [stored] = await api.all('/api/datasets/d/cases');
  expect(stored.input).toMatch(/^I am user\.\w+@example\.com$/);
  expect(stored.expect.mustExclude).toEqual([stored.input.slice(5)]);
});

const codes = ({ warnings }) => warnings.map(({ code }) => code);
const trial = (api, expectations, fields) =>
  api.post('/api/review/t/trial', { dataset: 'd', expect: expectations, ...fields });

test('the trial and the promotion both say when the bad answer would pass', async ({ api }) => {
  await disliked(api, { retrievedIds: ['kb-1'] });
  const toothless = { mustInclude: ['monday'], mustRetrieve: ['kb-1'] };
  expect(codes(await trial(api, toothless))).toEqual(['passes-bad-answer']);
  expect(codes(await trial(api, {}))).toEqual(['no-expectations']);
  expect(await trial(api, { mustRetrieve: ['kb-2'] })).toMatchObject({ caught: true, warnings: [] });
  expect(codes(await promote(api, { expect: toothless }))).toEqual(['passes-bad-answer']);
});

test('a rubric is tried only on request', async ({ api, model }) => {
  await disliked(api);
  model.script = () => verdict(false, 'No apology.');
  expect(codes(await trial(api, { rubric: 'Apologises.' }))).toEqual(['rubric-not-tried']);
  expect(model.calls).toEqual([]);
  expect(await trial(api, { rubric: 'Apologises.' }, { judge: true })).toMatchObject({
    checks: [{ name: 'rubric', passed: false, detail: 'No apology.' }],
    warnings: [],
  });
  expect(model.calls[0].text).toContain(trace().output);
  model.script = () => 'No idea';
  await expect(trial(api, { rubric: 'Apologises.' }, { judge: true })).rejects.toThrow(/503.*no verdict/);
});

test('a well-rated answer is no failure, and should pass', async ({ api }) => {
  await api.post('/api/traces', trace('t'));
  await api.post('/api/feedback', thumb('t', 'up'));
  await api.dataset([]);
  expect(codes(await trial(api, { mustInclude: ['sorry'] }))).toEqual(['fails-good-answer']);
  expect(await promote(api, { expect: { mustInclude: ['monday'] } })).toMatchObject({ answer: 'good', warnings: [] });
  expect(await api.all('/api/datasets/d/cases')).toMatchObject([{ knownFailure: null }]);
});

test('a duplicate dev case is named, and a sealed one changes nothing', async ({ api }) => {
  await disliked(api);
  const alone = await trial(api, { maxWords: 1 });
  await api.dataset([{ id: 'sealed', input: trace().input, split: 'held-out', expect: {} }]);
  expect(await trial(api, { maxWords: 1 })).toEqual(alone);

  await api.post('/api/traces', trace('near', { input: 'My card has not arrived!!' }));
  await api.post('/api/feedback', thumb('near', 'down'));
  const near = await api.post('/api/review/near/promote', { dataset: 'd', split: 'dev', expect: {} });
  await api.dataset([{ id: 'twin', input: trace().input.toUpperCase(), expect: {} }]);
  const promoted = await promote(api);
  expect([promoted.duplicates, codes(promoted)]).toEqual([[near.id, 'twin'], ['duplicate']]);
});

test.for(['dev', 'held-out'])('a promotion into %s can be undone', async (split, { api }) => {
  await disliked(api);
  const { id } = await promote(api, { split });
  await api.post('/api/review/t/undo', { dataset: 'd', id });
  expect(await api.get('/api/datasets/d')).toMatchObject({ devCases: 0, heldOutCases: 0 });
  expect(await api.all('/api/review')).toMatchObject([{ traceId: 't' }]);
});

test('a sealed promotion tells its id and split, and nothing to another key of the same name', async ({ api }) => {
  await disliked(api);
  const [author, namesake] = await Promise.all(['developer', 'developer'].map(api.withScope));
  const promoted = await promote(author, { split: 'held-out', expect: { mustInclude: ['monday'] } });
  expect(promoted).toEqual({ id: expect.any(String), split: 'held-out' });

  const undo = async (id) =>
    (await namesake.send('POST', '/api/review/t/undo', { dataset: 'd', id })).body.error.message.replace(id, '');
  expect(await undo(promoted.id)).toBe(await undo('case-unknown'));
  expect(await api.all('/api/review')).toEqual([]);
  expect((await promote(namesake, { split: 'held-out', expect: { mustInclude: ['monday'] } })).id).not.toBe(
    promoted.id,
  );
});

async function sendCapture(api, name) {
  const file = join(ROOT, 'test/fixtures/otlp', `${name}.expected.json`);
  const { requests, traces } = JSON.parse(readFileSync(file, 'utf8'));
  for (const sent of requests)
    await api.send('POST', sent.path, readFileSync(join(dirname(file), sent.file)), {
      'content-type': sent.contentType,
    });
  return traces[0].traceId;
}
const QUESTION = 'Ticket T-2764: chính sách đổi trả for opened headphones là gì? 🎧';
const retrieved = (frozen) => ({ variable: 'context', frozen, value: expect.stringMatching(/^Đổi trả.*\n+Tai nghe/) });

test.for([
  ['langfuse-6/rag', QUESTION, retrieved(false)],
  ['openinference-openai/rag-split', QUESTION, retrieved(false)],
  ['openinference-langchain/rag', { question: QUESTION }, retrieved(true)],
  ['otel-openai/rag', QUESTION, null],
  ['vercel-ai-7/rag', QUESTION, null],
  ['traceloop-openai/tool-loop', 'Ticket T-6033: where is order DH-77120? Mình chờ 5 ngày rồi 📦', null],
])('the draft of %s holds the question, with the context apart', async ([name, input, context], { api }) => {
  const draft = await api.get(`/api/review/${await sendCapture(api, name)}/draft`);
  expect([draft.input, draft.variables, draft.context]).toEqual([input, null, context]);
});

test("an agent's final answer is tried, not its tool results", async ({ api }) => {
  await api.dataset([]);
  const traceId = await sendCapture(api, 'vercel-ai-7/tool-loop');
  const expectations = { mustInclude: ['2 days'], mustExclude: ['in_transit'] };
  expect((await api.post(`/api/review/${traceId}/trial`, { dataset: 'd', expect: expectations })).caught).toBe(false);
});

test('a frozen context reaches the prompt, and otherwise the case has none', async ({ api, model }) => {
  await disliked(api);
  await expect(promote(api, { context: 'freeze' })).rejects.toThrow(/400.*nothing to freeze/);
  const path = `/api/review/${await sendCapture(api, 'langfuse-6/rag')}/promote`;
  await api.post(path, { dataset: 'd', split: 'dev', expect: {}, context: 'freeze', contextVariable: 'docs' });
  await api.prompt('v1', 'Use {{ docs }}');
  await api.run('v1', { repeats: 1 });
  expect(model.calls[0].text).toMatch(/^Use Đổi trả trong 14 ngày.*Ticket T-2764/s);
  const { id } = await api.post(path, { dataset: 'd', split: 'dev', expect: {}, context: 'retrieve' });
  expect(await api.get(`/api/datasets/d/cases/${id}`)).toMatchObject({ input: QUESTION, variables: null });
});

test('a trace near the size limit can be promoted whole, queued or not', async ({ api }) => {
  const input = 'a long ticket '.repeat(1_150_000);
  await api.post('/api/traces', trace('t', { input }));
  await api.dataset([]);
  const { id } = await promote(api);
  expect((await api.get(`/api/datasets/d/cases/${id}`)).input === input).toBe(true);
});
