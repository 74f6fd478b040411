import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';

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

test('a dismissed item stays closed until someone new complains', async ({ api }) => {
  await disliked(api);
  await api.post('/api/review/t/dismiss');
  await api.post('/api/feedback', [thumb('t', 'down', { id: 'f1' }), thumb('t', 'down', { id: 'f2' })]);
  expect(await api.get('/api/review-count')).toEqual({ open: 0 });
  await api.post('/api/feedback', thumb('t', 'down', { userId: 'someone else' }));
  expect(await api.all('/api/review')).toMatchObject([{ traceId: 't', reasons: ['thumbs-down'] }]);
});

test('a dismissal can be undone', async ({ api }) => {
  await disliked(api);
  await api.post('/api/review/t/dismiss');
  await api.post('/api/review/t/reopen');
  expect(await api.get('/api/review-count')).toEqual({ open: 1 });
  expect((await api.send('POST', '/api/review/unknown/dismiss')).status).toBe(404);
});

test('promotion closes the item and keeps the bad answer as the known failure', async ({ api }) => {
  await disliked(api);
  const promoted = await promote(api, { tags: ['cards'] });
  expect(await promote(api, { tags: ['cards'] })).toEqual(promoted);
  expect(await api.all('/api/review')).toEqual([]);
  expect(await api.all('/api/datasets/d/cases')).toMatchObject([
    {
      ...promoted,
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

test('a trial says when the expectations would pass the bad answer', async ({ api }) => {
  await disliked(api);
  expect(await api.post('/api/review/t/trial', { dataset: 'd', expect: { mustInclude: ['monday'] } })).toEqual({
    caught: false,
    checks: [{ name: 'mustInclude', passed: true }],
  });
});

test('a trace near the size limit can be promoted whole, queued or not', async ({ api }) => {
  const input = 'a long ticket '.repeat(1_150_000);
  await api.post('/api/traces', trace('t', { input }));
  await api.dataset([]);
  const { id } = await promote(api);
  expect((await api.get(`/api/datasets/d/cases/${id}`)).input === input).toBe(true);
});
