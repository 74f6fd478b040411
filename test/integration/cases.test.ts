import { expect } from 'vitest';
import { createClient, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';

const CASES = '/api/datasets/d/cases';
const item = (id, fields) => ({ id, input: `Question ${id}`, expect: { mustInclude: ['ok'] }, ...fields });
const sealed = (count, prefix, fields) =>
  Array.from({ length: count }, (_, i) => item(`${prefix}${i}`, { split: 'held-out', ...fields }));
const ids = async (api, query, limit) => (await api.all(`${CASES}?${query}`, limit)).map(({ id }) => id);
const save = (api, cases, name = 'd') => api.send('POST', `/api/datasets/${name}/cases`, cases);

test('an edit makes a version, and a stale one is refused', async ({ api }) => {
  await api.dataset([item('a', { tags: ['x'] })]);
  const other = await api.withScope('developer');
  const edited = await other.patch(`${CASES}/a`, { revision: 2, input: 'Better' });
  expect(edited).toMatchObject({ revision: 3, input: 'Better', tags: ['x'] });
  await expect(api.patch(`${CASES}/a`, { revision: 2, weight: 5 })).rejects.toThrow(/409.*developer.*revision 3/);
  await expect(api.post(`${CASES}?replace=false`, [item('a')])).rejects.toThrow(/409/);
  expect(await api.all(`${CASES}/a/history`, 1)).toMatchObject([
    { revision: 3, author: edited.author, weight: 1, archivedAt: null },
    { revision: 2, input: 'Question a', archivedAt: null },
  ]);
});

test('cases are tagged, weighted, archived and restored together, or not at all', async ({ api }) => {
  await api.dataset([item('a', { tags: ['old', 'kept'] }), item('b'), item('c'), ...sealed(1, 's')]);
  const change = (changes) => api.patch(CASES, { ids: ['a', 'b'], ...changes });
  expect(await change({ addTags: ['new', 'kept'], removeTags: ['old'], weight: 2 })).toEqual({
    revision: 3,
    changed: 2,
  });
  await expect(change({ ids: ['a', 's0'], archived: true })).rejects.toThrow(/404/);
  expect(await change({ archived: true })).toEqual({ revision: 4, changed: 2 });
  expect([await ids(api, ''), await ids(api, 'archived=true')]).toEqual([['c'], ['a', 'b']]);
  await expect(change({ weight: 3 })).rejects.toThrow(/409.*archived/);

  expect(await change({ ids: ['a'], archived: false })).toEqual({ revision: 5, changed: 1 });
  expect(await ids(api, 'archived=true')).toEqual(['b']);
  expect(await api.all(`${CASES}/a/history`)).toMatchObject([
    { tags: ['kept', 'new'], weight: 2, archivedBy: null },
    { archivedBy: expect.any(String) },
    { archivedBy: null },
  ]);
});

test('erasure reaches a promoted case that was edited, archived and restored', async ({ installation }) => {
  const { api } = await installation.serve();
  await api.dataset([]);
  await api.post('/api/traces', trace('t', { input: 'A quokka bit me.' }));
  const { id } = await api.post('/api/review/t/promote', { dataset: 'd', split: 'dev', expect: { maxWords: 3 } });
  await api.patch(`${CASES}/${id}`, { revision: 2, input: 'A quokka bit me twice.' });
  for (const archived of [true, false]) await api.patch(CASES, { ids: [id], archived });
  expect(await api.get(`${CASES}/${id}`)).toMatchObject({ sourceTraceId: 't', knownFailure: 'It was sent on Monday.' });
  expect(await api.get('/api/datasets/d/health')).toMatchObject({ daysSinceTraffic: 0 });
  await api.delete('/api/traces/t');
  expect(JSON.stringify(await installation.dump())).not.toContain('quokka');
});

test('the list filters by tag, text, reading and expectations', async ({ api }) => {
  await api.dataset([
    item('a', { input: 'HOÀN tiền'.normalize('NFD'), tags: ['x'] }),
    item('b', { input: [{ role: 'user', content: 'hoàn\ntiền 100%' }] }),
    item('c', { expect: { mustInclude: [] } }),
    ...sealed(1, 's', { input: 'hoàn tiền ngay', tags: ['x'] }),
  ]);
  await api.put(`${CASES}/b/read`);
  await expect(api.put(`${CASES}/s0/read`)).rejects.toThrow(/404/);
  await api.patch(CASES, { ids: ['a', 'b'], weight: 2 });
  const queries = ['tag=x', `q=${encodeURIComponent('hoàn tiền')}`, 'q=%25', 'unread=true', 'unchecked=true'];
  expect(await Promise.all(queries.map((query) => ids(api, query, 1)))).toEqual([
    ['a'],
    ['a', 'b'],
    ['b'],
    ['a', 'c'],
    ['c'],
  ]);
});

test('health counts dev cases exactly, and sealed ones in whole tens', async ({ api }) => {
  await api.dataset([
    item('a', { tags: ['common', 'common', 'rare'] }),
    item('b', { expect: {} }),
    ...sealed(12, 'c', { tags: ['common'] }),
    ...sealed(9, 'r', { tags: ['rare', 'secret'], expect: {} }),
  ]);
  await api.put(`${CASES}/a/read`);
  expect(await (await api.withScope('developer')).get('/api/datasets/d/health')).toEqual({
    unread: { dev: 1, heldOutAtLeast: 20 },
    unchecked: { dev: 1, heldOutAtLeast: 0 },
    untagged: { dev: 1, heldOutAtLeast: 0 },
    tags: [
      { tag: 'common', dev: 1, unread: 0, heldOutAtLeast: 10 },
      { tag: 'rare', dev: 1, unread: 0, heldOutAtLeast: 0 },
    ],
    tagCount: 2,
    daysSinceTraffic: null,
    setAside: null,
  });
});

test('an input that a dev case has cannot be sealed', async ({ api }) => {
  await api.dataset([item('open')]);
  const replies = [
    await save(api, [item('x', { input: 'QUESTION  open', split: 'held-out' })]),
    await save(api, [item('x', { split: 'held-out' }), item('y', { input: 'Question x', split: 'dev' })]),
  ];
  expect(replies.map(({ status }) => status)).toEqual([409, 409]);
});

test("a right guess at another's sealed input is answered as a wrong one is, and takes that case out of checks", async ({
  api,
  model,
}) => {
  await api.dataset(sealed(2, 's'));
  const other = await api.withScope('developer');
  const guess = async (id, input) => {
    const { revision: _revision, ...reply } = await other.post(CASES, [item(id, { input, split: 'dev' })]);
    return [reply, (await other.get('/api/datasets/d')).heldOutCases];
  };
  expect(await guess('right', 'question S0')).toEqual(await guess('wrong', 'Something else'));
  expect(await api.get('/api/datasets/d/health')).toMatchObject({ setAside: 1 });
  expect((await api.all('/api/audit-log'))[0]).toMatchObject({ action: 'sealed-cases.set-aside' });

  await Promise.all([api.prompt('v1', 'Answer.'), api.prompt('v2', 'Reply.')]);
  await api.releaseCheck('v2', 'v1');
  const asked = JSON.stringify(model.calls);
  expect([asked.includes('Question s0'), asked.includes('Question s1')]).toEqual([false, true]);
});

test("a sealed case's exact content is accepted again only from its author", async ({ api }) => {
  await api.dataset(sealed(1, 's'));
  const other = await api.withScope('developer');
  const [right, wrong] = [await save(other, sealed(1, 's')), await save(other, sealed(1, 's', { input: 'Guess' }))];
  expect([right.status, right.body.error.message]).toEqual([409, wrong.body.error.message]);
  expect((await save(api, sealed(1, 's'))).body).toMatchObject({ unchanged: 1 });
});

test('neither a generated id nor a second dataset confirms a guess', async ({ api }) => {
  await api.dataset([]);
  const inputs = Array.from({ length: 20 }, (_, i) => `Question ${i}`);
  const files = [{ name: 'cases.csv', text: ['input', ...inputs].join('\n') }];
  await api.post('/api/datasets/d/imports', { files, split: 'held-out' });
  const other = await api.withScope('developer');
  for (const name of ['d', 'scratch']) {
    await other.put(`/api/datasets/${name}`, {});
    expect(await other.post(`/api/datasets/${name}/imports`, { files })).toMatchObject({ added: 20 });
    expect(await other.get(`/api/datasets/${name}`)).toMatchObject({ devCases: 0 });
  }
  expect(await api.get('/api/datasets/d/health')).toMatchObject({ setAside: 20 });
});

test('a person has read what they write, but not what they import', async ({ server }) => {
  const guest = createClient(server.url);
  const session = await guest.send('POST', '/api/session', { token: server.signInLink.split('token=')[1] });
  const asOwner = {
    cookie: session.headers.get('set-cookie').split(';')[0],
    'x-goldtrace-project': String(session.body.projects[0].id),
  };
  await server.api.dataset([item('by-key')]);
  await guest.post(CASES, [item('written', { split: 'dev' })], asOwner);
  await guest.post(
    '/api/datasets/d/imports',
    { files: [{ name: 'a.csv', text: 'id,input\nimported,Hello' }], split: 'dev' },
    asOwner,
  );
  expect(await ids(server.api, 'unread=true')).toEqual(['by-key', 'imported']);
});
