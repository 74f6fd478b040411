import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';

const item = (id, fields) => ({ id, input: `Question ${id}`, expect: { mustInclude: ['ok'] }, ...fields });
const save = (api, cases) => api.send('POST', '/api/datasets/d/cases', cases);

test('only a change makes a revision', async ({ api }) => {
  expect(await api.dataset([item('a'), item('b')])).toEqual({ revision: 2, added: 2, changed: 0, unchanged: 0 });
  expect(await api.dataset([item('a'), item('b')])).toEqual({ revision: 2, added: 0, changed: 0, unchanged: 2 });
  expect((await save(api, [item('a', { weight: 2 })])).body).toEqual({
    revision: 3,
    added: 0,
    changed: 1,
    unchanged: 0,
  });
  expect(await api.put('/api/datasets/d', { textField: 'summary' })).toMatchObject({
    revision: 4,
    textField: 'summary',
    devCases: 2,
  });
  expect(await api.all('/api/datasets/d/cases', 1)).toMatchObject([
    { id: 'a', weight: 2, author: expect.stringContaining('key First admin key') },
    { id: 'b', weight: 1 },
  ]);
  expect(await api.all('/api/datasets')).toMatchObject([{ name: 'd', revision: 4 }]);
});

test.for([
  { cases: [item('a'), item('b', { expect: { mustInclud: ['x'] } })], says: /\[1\]\.expect.*mustInclud/ },
  { cases: [item('a'), item('b', { weight: 0 })], says: /\[1\]\.weight/ },
  { cases: [item('a'), item('b'), item('a')], says: /\[2\]\.id.*\[0\]/ },
])('one bad case saves none: $says', async ({ cases, says }, { api }) => {
  await api.dataset([]);
  const { status, body } = await save(api, cases);
  expect([status, body.error.message]).toEqual([400, expect.stringMatching(says)]);
  expect(await api.get('/api/datasets/d')).toMatchObject({ revision: 1, devCases: 0, heldOutCases: 0 });
});

test('a hash holds out about 30%, and keeps duplicates together', async ({ api }) => {
  await api.dataset([]);
  const originals = Array.from({ length: 1000 }, (_, i) => item(`a${i}`, { input: `Hoàn tiền đơn ${i}` }));
  await save(api, originals);
  await save(
    api,
    originals.map(({ input }, i) => item(`b${i}`, { input: `  ${input.toUpperCase().normalize('NFD')}\n` })),
  );

  const dev = (await api.all('/api/datasets/d/cases')).map(({ id }) => id);
  const numbers = (prefix) => dev.filter((id) => id.startsWith(prefix)).map((id) => id.slice(1));
  expect(numbers('b')).toEqual(numbers('a'));
  expect(Math.abs(numbers('a').length - 700)).toBeLessThan(100);
});

test('a duplicate follows a twin whose split was chosen', async ({ api }) => {
  const twins = (prefix, fields) =>
    Array.from({ length: 20 }, (_, i) => item(`${prefix}${i}`, { input: `Question ${i}`, ...fields }));
  await api.dataset(twins('a', { split: 'held-out' }));
  await save(api, twins('b'));
  expect(await api.get('/api/datasets/d')).toMatchObject({ devCases: 0, heldOutCases: 40 });
});

test('no case changes its split, and a sealed one does not change at all', async ({ api }) => {
  await api.dataset([item('open'), item('sealed', { split: 'held-out' })]);
  const changes = [
    item('sealed', { split: 'dev' }),
    item('sealed', { expect: {} }),
    item('open', { split: 'held-out' }),
    item('sealed'),
  ];
  expect(await Promise.all(changes.map(async (change) => (await save(api, [change])).status))).toEqual([
    409, 409, 409, 200,
  ]);
});

test('a case is archived by any editor, and a sealed one only by its author or an admin', async ({ api }) => {
  const [author, other] = await Promise.all(['developer', 'release'].map(api.withScope));
  await author.dataset([item('open'), item('a', { split: 'held-out' }), item('b', { split: 'held-out' })]);
  const archive = async (client, id) => (await client.send('DELETE', `/api/datasets/d/cases/${id}`)).status;
  expect([
    await archive(other, 'open'),
    await archive(other, 'a'),
    await archive(author, 'a'),
    await archive(api, 'b'),
  ]).toEqual([204, 404, 204, 204]);
  expect(await api.get('/api/datasets/d')).toMatchObject({ revision: 5, devCases: 0, heldOutCases: 0 });
  expect((await api.all('/api/audit-log')).filter(({ action }) => action === 'sealed-cases.retired')).toHaveLength(2);
  expect(await api.dataset([item('open')])).toMatchObject({ added: 1 });
});

test('an admin retires sealed cases by tag or by age', async ({ api }) => {
  await api.dataset([
    item('open', { tags: ['old'] }),
    item('a', { split: 'held-out', tags: ['old'] }),
    item('b', { split: 'held-out' }),
  ]);
  await api.dataset([item('c', { split: 'held-out' })]);
  const { updatedAt } = await api.get('/api/datasets/d');
  const retire = (which) => api.post('/api/datasets/d/retirements', which);
  await expect(retire({})).rejects.toThrow(/400/);
  expect([await retire({ from: updatedAt }), await retire({ tag: 'old' })]).toEqual([{ retired: 1 }, { retired: 1 }]);
  expect(await api.get('/api/datasets/d')).toMatchObject({ devCases: 1, heldOutCases: 1 });
});

test('saves at the same moment each get a revision', async ({ api }) => {
  await api.dataset([]);
  const replies = await Promise.all([1, 2, 3, 4, 5].map((id) => save(api, [item(`c${id}`)])));
  expect(replies.map(({ body }) => body.revision).sort()).toEqual([2, 3, 4, 5, 6]);
});

test('a wrong schema or template is refused when it is saved', async ({ api }) => {
  await expect(api.put('/api/datasets/d', { outputSchema: { type: 'text' } })).rejects.toThrow(/400.*outputSchema/);
  await expect(api.prompt('v1', 'Hello {{ name')).rejects.toThrow(/400.*messages\[0\]\.content: syntax error/);
});
