import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { Bridges } from '../../server/src/evals/bridges/index.ts';
import { goldtrace, makeFolder } from '../support/process.ts';
import { lacksPython } from '../support/python.ts';

const folder = makeFolder();
const bridges = new Bridges();
afterAll(() => (bridges.close(), rmSync(folder, { recursive: true })));

writeFileSync(
  join(folder, 'sources.py'),
  `import datetime, pathlib
from evaling import BaseCaseSource, Case, CasePage

class Numbers(BaseCaseSource):
    def __init__(self, total): self.total = total
    def count(self): return self.total
    def close(self): (pathlib.Path(__file__).parent / "closed").touch()
    async def fetch(self, cursor, limit):
        start = cursor or 0
        end = min(self.total, start + limit)
        cases = [Case(vars={"n": n, "limit": limit}, expected=datetime.date(2026, 1, 2)) for n in range(start, end)]
        return CasePage(cases=cases, cursor=end if end < self.total else None)

class Scripted:
    def __init__(self, page): self.page = page
    def fetch(self, cursor, limit): return eval(self.page)
`,
);

const open = (name, params, options = {}) =>
  bridges.openSource({ source: `sources.py:${name}`, params, page_size: 2, limit: null, ...options }, folder);

async function all(source) {
  const cases = [];
  for await (const found of (await source).cases()) cases.push(found);
  return cases;
}

describe.skipIf(lacksPython)('a Python case source', () => {
  test('is counted, walked to its last page and closed', async () => {
    const source = await open('Numbers', { total: 3 });
    expect(await source.count()).toBe(3);
    expect(await all(source)).toEqual(
      [0, 1, 2].map((n) => ({
        id: `case-${n + 1}`,
        vars: { n, limit: 2 },
        files: {},
        expected: '2026-01-02',
        human_label: null,
      })),
    );
    await source.close();
    expect(existsSync(join(folder, 'closed'))).toBe(true);
  });

  test('is asked for no more than the limit', async () => {
    const cases = await all(open('Numbers', { total: 1e9 }, { limit: 3 }));
    expect(cases.map(({ vars }) => vars.limit)).toEqual([2, 2, 1]);
  });

  test('needs only fetch, and may give an empty page', async () => {
    const source = await open('Scripted', { page: 'CasePage([Case(id="a")]) if cursor else CasePage([], "next")' });
    expect(await source.count()).toBeNull();
    expect(await all(source)).toMatchObject([{ id: 'a' }]);
    await source.close();
  });

  test.each([
    ['CasePage([Case()], "b" if cursor == "a" else "a")', 'the same cursor twice'],
    ['CasePage([], (cursor or 0) + 1)', 'more than 1000 empty pages'],
    ['[Case()]', 'not a CasePage'],
    ['CasePage([{"id": "a"}])', 'not a Case'],
    ['CasePage([Case(id=7)])', 'cases[0].id'],
    ['1 / 0', 'raised ZeroDivisionError'],
  ])('that fetches %s is refused', async (page, message) => {
    await expect(all(open('Scripted', { page }))).rejects.toThrow(message);
  });

  test('may repeat an id, and each of its cases is still run', async () => {
    const config = {
      models: [{ id: 'mock', provider: 'mock' }],
      variants: [{ name: 'plain', prompt: [{ role: 'user', content: 'Hello' }] }],
      cases: { source: 'sources.py:Scripted', params: { page: 'CasePage([Case(id="a")] * 3)' }, limit: 10 },
      scorecard: [{ criterion: 'greets', scorer: { type: 'contains', value: 'Hello' } }],
    };
    writeFileSync(join(folder, 'eval.yaml'), JSON.stringify(config));
    const cli = (...args) => goldtrace(['--json', ...args], { cwd: folder, env: { HOME: folder } }).exited;
    expect((await cli('run')).code).toBe(0);
    const { results } = JSON.parse((await cli('show', 'latest')).stdout);
    expect(results.map(({ case_id }) => case_id).sort()).toEqual(['a', 'a (2)', 'a (3)']);
  });

  test('with wrong params is refused when it opens', async () => {
    await expect(open('Numbers', { totl: 1 })).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining('totl'),
    });
  });
});
