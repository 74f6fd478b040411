import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';

const MARK = /sealed-?mark/i;
const OK = { mustInclude: ['ok'] };

/** Every way to choose one value for each name. */
const combinations = (choices) =>
  Object.entries(choices).reduce(
    (all, [name, values]) => all.flatMap((one) => values.map((value) => ({ ...one, [name]: value }))),
    [{}],
  );

test('no route of the OpenAPI document shows a marked held-out case, even to an admin', async ({
  api,
  model,
  server,
}) => {
  await api.post('/api/traces', trace('source'));
  await api.post('/api/feedback', thumb('source', 'down'));
  await api.dataset([
    { id: 'open', input: 'An ordinary question', expect: OK },
    {
      id: 'sealedmark-id',
      split: 'held-out',
      input: 'SEALEDMARK input',
      variables: { sealedmark: 'SEALEDMARK' },
      tags: ['SEALEDMARK'],
      expect: { ...OK, mustExclude: ['SEALEDMARK phrase'] },
    },
  ]);
  const promoted = await api.post('/api/review/source/promote', {
    dataset: 'd',
    split: 'held-out',
    input: 'SEALEDMARK promoted',
    expect: { mustExclude: ['SEALEDMARK'] },
  });
  for (const version of ['base', 'worse', 'refused']) await api.prompt(version, version);
  model.script = ({ text }) => {
    if (!MARK.test(text) || text.includes('base')) return 'ok';
    return text.includes('refused') ? { status: 400, error: { message: `Cannot do ${text}` } } : 'SEALEDMARK answer';
  };
  const recording = await api.finished(
    `/api/baselines/${(await api.post('/api/baselines', { dataset: 'd', prompt: 'p', version: 'refused' })).id}`,
  );
  const runs = [
    await api.releaseCheck('worse', 'base'),
    await api.releaseCheck('refused', 'base'),
    await api.run('base'),
    recording,
  ];
  expect(runs.map(({ status }) => status)).toEqual(['complete', 'incomplete', 'complete', 'incomplete']);

  const ids = runs.map(({ id }) => id);
  const known = {
    name: ['d', 'p'],
    id: ids,
    candidate: ids,
    baseline: ids,
    caseId: ['sealedmark-id', promoted.id],
    run: ids,
    traceId: ['source'],
    version: ['base'],
    from: ['base'],
    to: ['worse'],
    q: ['sealedmark'],
    tag: ['SEALEDMARK'],
    dataset: ['d'],
    revision: [1, 2, 3],
  };
  const valuesOf = ({ name, schema }) => schema.enum ?? known[name] ?? (schema.type === 'boolean' ? [true] : []);
  const bodies = [
    undefined,
    {},
    { dataset: 'd', expect: OK },
    { dataset: 'd', prompt: 'p', version: 'base' },
    { dataset: 'd', prompt: 'p', candidate: 'worse', baseline: 'base' },
  ];
  const { paths } = await api.get('/api/openapi.json');
  // Unsealing is the one way out, and deleting would leave nothing to find.
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, operation]) =>
      method === 'delete' || path.endsWith('/unseal') ? [] : [{ path, method, ...operation }],
    ),
  );
  const answered = new Set();
  for (const { path, method, parameters = [] } of operations.sort(
    (a, b) => Number(a.method !== 'get') - Number(b.method !== 'get'),
  )) {
    const needed = parameters.filter(({ required }) => required);
    const variants = [
      {},
      ...parameters
        .filter(({ required }) => !required)
        .flatMap((one) => valuesOf(one).map((value) => ({ [one.name]: value }))),
    ];
    for (const base of combinations(
      Object.fromEntries(needed.map((one) => [one.name, valuesOf(one).length ? valuesOf(one) : ['1']])),
    )) {
      for (const values of variants.map((variant) => ({ ...base, ...variant }))) {
        const query = new URLSearchParams(Object.entries(values).filter(([name]) => !path.includes(`{${name}}`)));
        const url = `${path.replace(/\{(\w+)\}/g, (_, name) => values[name])}?${query}`;
        for (const body of method === 'get' ? [undefined] : bodies) {
          const { status, text } = await api.send(
            method.toUpperCase(),
            url,
            path.endsWith('/claims') ? { waitSeconds: 0 } : body,
          );
          if (status < 300) answered.add(path);
          // An error may repeat the id that it was asked for.
          expect([status < 500, status < 300 ? text : text.replace('sealedmark-id', '')], `${method} ${url}`).toEqual([
            true,
            expect.not.stringMatching(MARK),
          ]);
          if (status < 300) expect(text, `${method} ${url}`).not.toContain(promoted.id);
        }
      }
    }
  }
  expect(answered.size).toBeGreaterThan(40);
  expect(server.output.stdout + server.output.stderr).not.toMatch(MARK);
});
