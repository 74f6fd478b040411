import { expect, test } from 'vitest';
import { connect } from './support/backend.ts';

const handout = { id: 'a', side: 'candidate', input: 'q', variables: null, traceparent: '' };

test('an input is held anew with each claim until it is answered, and is generated once if it comes twice', async () => {
  const { backend, goldtrace } = await connect();
  const claims: { max: number; working: string[] }[] = [];
  let [calls, status, answer] = [0, 'running', (_output: string) => {}];
  backend.intercept = ({ path, body }) => {
    if (path.endsWith('/answers')) status = 'complete';
    if (!path.endsWith('/claims')) return { status: 200, body: { id: 'run', status, rejected: [] } };
    claims.push(JSON.parse(body));
    if (claims.length === 4) answer('ok');
    return { status: 200, body: { status, items: [2, 3].includes(claims.length) ? [handout] : [] } };
  };
  const generate = () => (calls++, new Promise<string>((resolve) => (answer = resolve)));

  expect(await goldtrace.evaluate({ dataset: 'd', commit: 'c', generate })).toMatchObject({ status: 'complete' });
  expect(calls).toBe(1);
  expect(claims.slice(1, 4)).toMatchObject([
    { max: 8, working: [] },
    { max: 7, working: ['a'] },
    { max: 7, working: ['a'] },
  ]);
});

test('it gives up on a server that stays away', async () => {
  const { backend, goldtrace } = await connect();
  backend.intercept = ({ path }) => (path === '/api/runs' ? { status: 200, body: { id: 'run' } } : { status: 503 });
  const options = { dataset: 'd', generate: () => 'ok', outageTimeoutMs: 100 };
  await expect(goldtrace.evaluate(options)).rejects.toMatchObject({ code: 'unavailable', status: 503 });
});
