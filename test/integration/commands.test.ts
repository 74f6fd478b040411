import { expect } from 'vitest';
import { test } from '../support/fixtures.ts';
import { freePort, goldtrace } from '../support/process.ts';

const cases = (split, count) =>
  Array.from({ length: count }, (_, i) => ({
    id: `${split}-${i}`,
    input: `<${split} ${i}>`,
    split,
    expect: { mustInclude: ['ok'] },
  }));

/** A version fails the cases whose input its prompt holds. */
async function setUp({ api, model }, { dev = 3, heldOut = 12, versions }) {
  model.script = ({
    body: {
      messages: [prompt, input],
    },
  }) => (prompt.content.includes(input.content) || prompt.content === 'all' ? 'no' : 'ok');
  await api.dataset([...cases('dev', dev), ...cases('held-out', heldOut)]);
  for (const [version, content] of Object.entries({ base: 'none', ...versions })) await api.prompt(version, content);
}

test('the command exits 0, 1, 2 or 3', async ({ api, model }) => {
  await setUp({ api, model }, { versions: { same: 'none', worse: '<dev 0>', unfilled: '{{ tone }}' } });
  const command = (candidate, { args = ['--baseline', 'base'], ...env } = {}) =>
    goldtrace(['release-check', '--dataset', 'd', '--prompt', 'p', '--candidate', candidate, ...args], {
      env: { GOLDTRACE_URL: `${api.url}/`, GOLDTRACE_API_KEY: api.key, ...env },
    }).exited;
  const said = (code, stream, pattern) => ({ code, [stream]: expect.stringMatching(pattern) });

  expect(await command('same')).toMatchObject(said(0, 'stdout', /Passed/));
  expect(await command('worse')).toMatchObject(said(1, 'stdout', /Blocked[^]*dev-0/));
  expect(await command('unfilled')).toMatchObject(said(3, 'stdout', /no value for {{ tone }}, so nothing was run/));
  expect(await command('missing')).toMatchObject(said(2, 'stderr', /no version "missing"/));
  expect(await command('same', { args: [] })).toMatchObject(said(2, 'stderr', /--baseline/));
  expect(await command('same', { GOLDTRACE_API_KEY: (await api.withScope('developer')).key })).toMatchObject(
    said(2, 'stderr', /"release"/),
  );
  expect(await command('same', { GOLDTRACE_URL: `http://127.0.0.1:${await freePort()}` })).toMatchObject(
    said(2, 'stderr', /Cannot reach/),
  );
  expect(JSON.parse((await command('worse', { args: ['--baseline', 'base', '--json'] })).stdout).verdict).toBe('block');
});
