import fc from 'fast-check';
import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';

const id = fc.array(fc.constantFrom('a', 'A', 'é', '0', '_', '-', ' x', '返', '🙂', '\uffee'), {
  minLength: 1,
  maxLength: 3,
});
const rows = fc.uniqueArray(fc.record({ id: id.map((parts) => `k${parts.join('')}`), moment: fc.nat(3) }), {
  minLength: 30,
  maxLength: 30,
  selector: (row) => row.id,
});

test.for([1, 2])('pages of any size hold each item once, in one order (seed %i)', async (seed, { api }) => {
  const [[given, sizes]] = fc.sample(
    fc.tuple(rows, fc.array(fc.integer({ min: 2, max: 31 }), { minLength: 3, maxLength: 3 })),
    {
      seed,
      numRuns: 1,
    },
  );
  const traces = given.map(({ id, moment }) =>
    trace(id, { timestamp: `2027-01-01T00:00:00.00000${moment}Z`, userId: id, sessionId: id }),
  );
  await api.post('/api/traces', traces);
  await api.dataset(given.map(({ id }) => ({ id, input: id, expect: {} })));

  const lists = { traces: 'traceId', users: 'userId', sessions: 'sessionId', 'datasets/d/cases': 'id' };
  for (const [path, key] of Object.entries(lists)) {
    const idsIn = async (size) => (await api.all(`/api/${path}`, size)).map((item) => item[key]);
    const whole = await idsIn(1000);
    expect(whole.toSorted(), path).toEqual(given.map((row) => row.id).sort());
    for (const size of [1, ...sizes]) expect(await idsIn(size), `${path} by ${size}`).toEqual(whole);
  }
});
