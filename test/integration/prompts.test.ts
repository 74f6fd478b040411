import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';

test('a prompt version never changes', async ({ api }) => {
  const first = await api.prompt('v1', 'Summarise.');
  expect(await api.prompt('v1', 'Summarise.')).toEqual(first);
  await expect(api.prompt('v1', 'Translate.')).rejects.toThrow(/409/);
  await api.prompt('v2', 'Translate.');
  expect((await api.all('/api/prompts/p/versions', 1)).map(({ version }) => version)).toEqual(['v2', 'v1']);
  expect(await api.all('/api/prompts')).toMatchObject([{ name: 'p', versionCount: 2, latestVersion: 'v2' }]);
});

const label = (name) => `/api/prompts/p/labels/${name}`;

test('a label moves, and each move is in its history and the audit log', async ({ api, otherApi }) => {
  const first = await api.prompt('v1', 'Summarise.');
  const second = await api.prompt('v2', 'Translate.');
  const app = await api.withScope('ingest');
  await api.put(label('production'), { version: 'v1' });
  await api.put(label('production'), { version: 'v1' });
  expect([await app.get(label('production')), await app.get(label('latest'))]).toEqual([first, second]);
  await expect(app.put(label('production'), { version: 'v2' })).rejects.toThrow(/403/);
  await expect(otherApi.get(label('production'))).rejects.toThrow(/404/);

  await api.put(label('production'), { version: 'latest' });
  expect(await api.all('/api/prompts/p/labels')).toMatchObject([{ label: 'production', version: 'v2' }]);
  expect(await api.all('/api/prompts')).toMatchObject([{ labels: [{ label: 'production', version: 'v2' }] }]);

  expect((await api.send('DELETE', label('production'))).status).toBe(204);
  await expect(app.get(label('production'))).rejects.toThrow(/404.*has no label/);
  expect(await api.all('/api/prompts/p/labels')).toEqual([]);
  expect(await api.all('/api/prompts/p/label-history', 2)).toMatchObject([
    { previousVersion: 'v2', version: null },
    { previousVersion: 'v1', version: 'v2' },
    { previousVersion: null, version: 'v1', author: first.author },
  ]);
  const actions = (await api.all('/api/audit-log')).map(({ action }) => action);
  expect(actions.slice(0, 3)).toEqual(['prompt-label.removed', 'prompt-label.moved', 'prompt-label.moved']);
});

test('no name is both a label and a version', async ({ api }) => {
  await api.prompt('v1', 'Summarise.');
  await api.put(label('production'), { version: 'v1' });
  await expect(api.put(label('v1'), { version: 'v1' })).rejects.toThrow(/409/);
  await expect(api.put(label('latest'), { version: 'v1' })).rejects.toThrow(/409/);
  await expect(api.put(label('staging'), { version: 'v9' })).rejects.toThrow(/404/);
  await expect(api.prompt('production', 'Translate.')).rejects.toThrow(/409/);
  await expect(api.prompt('latest', 'Translate.')).rejects.toThrow(/409/);
  const race = await Promise.allSettled([api.prompt('next', 'Translate.'), api.put(label('next'), { version: 'v1' })]);
  expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});

test('a diff pairs messages, marks words, and lists the settings that differ', async ({ api }) => {
  const publish = (version, messages, fields) =>
    api.post('/api/prompts/p/versions', {
      version,
      messages: messages.map(([role, content]) => ({ role, content })),
      ...fields,
    });
  await publish(
    'v1',
    [
      ['system', 'Be brief and kind.'],
      ['user', '{{ input }}'],
    ],
    { model: 'a', params: { temperature: 0, seed: 1 } },
  );
  await publish(
    'v2',
    [
      ['system', 'Be exact and kind.'],
      ['assistant', 'Ready.'],
      ['user', '{{ input }}'],
    ],
    { model: 'b', params: { seed: 1, stop: null } },
  );
  expect(await api.get('/api/prompts/p/diff?from=v1&to=latest')).toEqual({
    from: 'v1',
    to: 'v2',
    messages: [
      {
        role: 'system',
        change: 'changed',
        parts: [
          { change: 'same', text: 'Be ' },
          { change: 'removed', text: 'brief' },
          { change: 'added', text: 'exact' },
          { change: 'same', text: ' and kind.' },
        ],
      },
      { role: 'assistant', change: 'added', parts: [{ change: 'added', text: 'Ready.' }] },
      { role: 'user', change: 'same', parts: [{ change: 'same', text: '{{ input }}' }] },
    ],
    settings: [
      { name: 'model', from: 'a', to: 'b' },
      { name: 'params.temperature', from: 0 },
      { name: 'params.stop', to: null },
    ],
  });
});
