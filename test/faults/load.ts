import { setTimeout as sleep } from 'node:timers/promises';
import { Goldtrace } from '@goldtrace/sdk';
import { expect, onTestFinished } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { chat, request, span, traceIdOf } from '../support/otlp.ts';
import { freePort } from '../support/process.ts';

const PAUSE_MS = 25;
const MAX_ROUNDS = 5000;
const BATCH = 10;
const CASES = 20;

export const patiently = (read) => expect.poll(read, { timeout: 120_000, interval: 100 });

/** Gives a function that starts a server, each time on the same port, so that clients find it again. */
export async function onOnePort(installation, { args = [], env } = {}) {
  const port = String(await freePort());
  return () => installation.serve({ args: ['--port', port, ...args], env });
}

/**
 * Writes batches, feedback and traces in two pieces, and records through the SDK, until `expectAllOnce`. As a good
 * client does, it sends again what was not acknowledged, and never what was. So a lost write stays lost.
 */
export function startLoad(api) {
  const load = { acknowledged: 0, refusals: [] };
  const ids = { batch: [], pieces: [], sdk: [] };
  const sdk = new Goldtrace({ url: api.url, apiKey: api.key, flushIntervalMs: 100, onError() {} });
  let [stopping, abandoned] = [false, false];
  onTestFinished(() => void (stopping = abandoned = true));

  async function deliver(path, body) {
    while (!abandoned) {
      const reply = await api.send('POST', path, body).catch(() => undefined);
      if (reply?.status === 200) return void load.acknowledged++;
      if (reply) load.refusals.push({ status: reply.status, wait: reply.headers.get('retry-after'), text: reply.text });
      await sleep(4 * PAUSE_MS);
    }
  }

  async function sendBatch(name) {
    const batch = Array.from({ length: BATCH }, (_, i) => `${name}-${i}`);
    ids.batch.push(...batch);
    await deliver(
      '/api/traces',
      batch.map((id) => trace(id, { feature: 'batch' })),
    );
    await deliver('/api/feedback', thumb(batch[0], 'down', { id: name }));
  }

  async function sendPieces(name) {
    const traceId = traceIdOf(name);
    ids.pieces.push(traceId);
    await deliver('/v1/traces', request([span(traceId, { id: 2, parent: 1, ...chat(3) })]));
    await deliver('/v1/traces', request([span(traceId, { id: 1 }), span(traceId, { id: 3, parent: 1, ...chat(4) })]));
  }

  function record(name) {
    ids.sdk.push(name);
    sdk.record(trace(name, { feature: 'sdk' }));
    sdk.feedback(thumb(name, 'up'));
  }

  const writers = [sendBatch, sendBatch, sendPieces, record].map(async (write, writer) => {
    for (let round = 0; round < MAX_ROUNDS && !stopping; round++) {
      await write(`w${writer}-${round}`);
      await sleep(write === record ? 8 * PAUSE_MS : PAUSE_MS);
    }
  });

  return Object.assign(load, {
    /** Waits until some more requests have been acknowledged. */
    async goesOn(requests = 20) {
      const goal = load.acknowledged + requests;
      await patiently(() => load.acknowledged).toBeGreaterThan(goal);
    },
    /** Returns the number of traces. */
    async expectAllOnce() {
      stopping = true;
      await Promise.all(writers);
      await patiently(() => sdk.flush().then(({ ok }) => ok)).toBe(true);
      expect(load.refusals.filter(({ status, wait }) => ![429, 503].includes(status) || !wait)).toEqual([]);

      const all = Object.values(ids).flat().sort();
      expect((await api.found({})).sort()).toEqual(all);
      const totals = await api.all('/api/metrics?groupBy=feature');
      const sum = (field) => totals.reduce((total, row) => total + row[field], 0);
      expect(['traces', 'inputTokens', 'thumbsDown', 'thumbsUp'].map(sum)).toEqual([
        all.length,
        10 * (ids.batch.length + ids.sdk.length) + 7 * ids.pieces.length,
        ids.batch.length / BATCH,
        ids.sdk.length,
      ]);
      // What is worked out behind the writes must not lose its place either.
      expect(await api.found({ q: 'card has not arrived' })).toHaveLength(ids.batch.length + ids.sdk.length);
      await patiently(() => api.get('/api/review-count')).toMatchObject({ open: ids.batch.length / BATCH });
      return all.length;
    },
  });
}

export async function prepareRuns(api, promptFields) {
  await api.dataset(
    Array.from({ length: CASES }, (_, i) => ({ id: `c${i}`, input: `Question ${i}`, expect: { mustInclude: ['ok'] } })),
  );
  await api.prompt('v1', 'Answer.', promptFields);
}

export const startRun = async (api) =>
  (await api.post('/api/runs', { dataset: 'd', prompt: 'p', version: 'v1', repeats: 3, cache: false })).id;

export async function expectEachDrawOnce(api, id) {
  expect(await api.finished(`/api/runs/${id}`)).toMatchObject({ status: 'complete', passRate: 1, notCompleted: 0 });
  const draws = (await api.all(`/api/runs/${id}/results`)).map(({ caseId, repeat }) => `${caseId} ${repeat}`);
  expect([draws.length, new Set(draws).size]).toEqual([3 * CASES, 3 * CASES]);
}
