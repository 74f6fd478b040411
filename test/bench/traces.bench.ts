import { setTimeout as sleep } from 'node:timers/promises';
import { expect, inject } from 'vitest';
import { thumb } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { query } from '../support/postgres.ts';
import { residentMb } from '../support/process.ts';
import { batchesOf, copyFloor, p95Ms, report, sampleTrace, timeAll, TRACES } from './load.ts';
import { mlflowRate } from './mlflow.ts';
import { MONTH_MS, otlpBodies, sender, TEXT_SOURCE, traceIdAt } from './otlp-load.ts';
import { busySeconds, cpuSeconds, diskUsed, indexed, peakMb, pendingSpans } from './usage.ts';

const START = Date.now() - MONTH_MS - 3_600_000;
const timeOf = (i) => START + (i * MONTH_MS) / TRACES;
const isoAt = (i) => new Date(timeOf(i)).toISOString();
const any = (i) => ((i + 1) * 617_693) % TRACES;
const STEADY_SECONDS = 20;

const otlp = (api) => sender(`${api.url}/v1/traces`, { authorization: `Bearer ${api.key}` });
const total = async (api) => (await api.all('/api/metrics')).reduce((sum, { traces }) => sum + traces, 0);

async function burst({ api }, databaseUrl, peer) {
  const floor =
    databaseUrl &&
    (await copyFloor(
      databaseUrl,
      Array.from({ length: 100_000 }, (_, i) => sampleTrace(i)),
    ));
  const bodies = otlpBodies(0, TRACES, timeOf);
  const pages = [];
  let sending = true;
  const browsing = (async () => {
    for (; sending; await sleep(500)) pages.push(await p95Ms(1, () => api.get('/api/traces')));
  })();
  const seconds = await timeAll([0], 1, async () => {
    await timeAll(bodies, 4, otlp(api));
    sending = false;
    expect(await total(api)).toBe(TRACES);
  });
  await browsing;
  const rate = TRACES / seconds;
  const ratios = [
    peer && `${(rate / peer.rate).toFixed(1)} times ${peer.name}, ${Math.round(peer.rate)}`,
    floor && `${(rate / floor).toFixed(2)} of the COPY floor, ${Math.round(floor)}`,
  ];
  report('Ingest, OTLP protobuf, 100 a request', rate, 'traces/s', ratios.filter(Boolean).join('; '));
  report('A page meanwhile', pages.sort((a, b) => a - b)[Math.floor(pages.length * 0.95)], 'ms p95');

  const [behind, busy] = [await pendingSpans(api), busySeconds()];
  const catchingUp = await indexed(api);
  const cpu = `${Math.round((1e6 * (busySeconds() - busy)) / behind)} µs of CPU each`;
  report('Spans not yet indexed when it ended', behind, 'spans', `caught up in ${catchingUp.toFixed(1)} s, ${cpu}`);
  if (!databaseUrl) return;
  const { index, rest } = await diskUsed(databaseUrl);
  report('Disk for a trace', rest / TRACES, 'bytes', `and ${Math.round(index / TRACES)} in the text index`);
}

async function giveFeedback(api) {
  const thumbs = Array.from({ length: TRACES / 10 }, (_, i) =>
    thumb(traceIdAt(10 * i + (i % 7)), i % 5 ? 'up' : 'down'),
  );
  const seconds = await timeAll(batchesOf(thumbs, 1000), 4, (batch) => api.post('/api/feedback', batch));
  report('Thumbs, 1,000 a request', thumbs.length / seconds, 'events/s');
}

/** Until the worker has filed and summed what came. */
async function settled({ pid }) {
  for (let used = -Infinity; cpuSeconds(pid) - used > 0.15; await sleep(5000)) used = cpuSeconds(pid);
}

const READS = {
  'Health check, the floor of a read': () => '/healthz',
  List: () => '/api/traces',
  'List, at any depth': (i) => `/api/traces?to=${isoAt(any(i))}`,
  'List by version, at any depth': (i) => `/api/traces?promptVersion=v1&to=${isoAt(any(i))}`,
  'List by version and feature': (i) => `/api/traces?promptVersion=v1&feature=triage&to=${isoAt(any(i))}`,
  'List of one user': (i) => `/api/traces?userId=user-${i}&to=${isoAt(any(i))}`,
  'List of errors': (i) => `/api/traces?error=true&to=${isoAt(any(i))}`,
  'List of thumbs-down': (i) => `/api/traces?thumb=down&to=${isoAt(any(i))}`,
  'List of the slowest 1 in 100': (i) => `/api/traces?minLatencyMs=2180&to=${isoAt(any(i))}`,
  'List by a tag that no trace has': () => '/api/traces?tag=none',
  'One trace': (i) => `/api/traces/${traceIdAt(any(i))}`,
  'Overview by version, 30 days': (i) => `/api/overview?timeZone=Asia/Kolkata&from=${isoAt(100 * i)}`,
  'Metrics by version, 30 days': (i) => `/api/metrics?from=${isoAt(100 * i)}`,
  'Search, a word of one trace': (i) => `/api/traces?q=n${any(i)}x`,
  'Search, a word of one in 1,000': (i) => `/api/traces?q=escalated&to=${isoAt(any(i))}`,
  'Search, a common word': (i) => `/api/traces?q=card&to=${isoAt(any(i))}`,
  'Search, a common word of one user': (i) => `/api/traces?q=card&userId=user-${i}`,
  Sessions: () => '/api/sessions',
  Users: () => '/api/users',
  'Review queue': () => '/api/review',
};
const SLOW_READS = {
  'Search, common words that never meet': () => '/api/traces?q=card+the+card+the',
  'Metrics of a common word': () => '/api/metrics?q=card',
};

async function remove(server) {
  const { api } = server;
  for (const format of ['jsonl', 'csv']) {
    const before = peakMb(server);
    const took = await timeAll([format], 1, async () => {
      const headers = { authorization: `Bearer ${api.key}` };
      const { body } = await fetch(`${api.url}/api/trace-export?format=${format}&promptVersion=v1`, { headers });
      await body.pipeTo(new WritableStream());
    });
    const memory = `peak memory rose by ${Math.round(peakMb(server) - before)} MB`;
    report(`Export a fifth as ${format}`, TRACES / 5 / took, 'traces/s', memory);
  }
  report('Erase a trace', await p95Ms(20, (i) => api.delete(`/api/traces/${traceIdAt(any(i))}`)), 'ms p95');
  report(
    `Erase a user with ${TRACES / 1000} traces`,
    await p95Ms(3, (i) => api.delete(`/api/users/user-${i}`)),
    'ms p95',
  );

  const before = await total(api);
  const expired = `/api/traces?limit=1&to=${new Date(Date.now() - 28 * (MONTH_MS / 30)).toISOString()}`;
  const seconds = await timeAll([0], 1, async () => {
    await api.patch('/api/settings', { retentionDays: 28 });
    await expect.poll(async () => (await api.get(expired)).items, { interval: 200, timeout: 1_500_000 }).toEqual([]);
  });
  report('Retention of 28 days', (before - (await total(api))) / seconds, 'traces/s');
}

let peer;

test('a burst, and the pages after it', async ({ installation }) => {
  console.log(`\n${TRACES} traces of text from ${TEXT_SOURCE}, ${inject('clusterUrl') ? 'PostgreSQL' : 'embedded'}`);
  peer = await mlflowRate(inject('clusterUrl'));
  if (!peer) console.log('MLflow is not on the PATH, so no peer is measured.');
  const server = await installation.serve();
  const { api } = server;
  await burst(server, installation.databaseUrl, peer);
  await giveFeedback(api);
  report('The review queue and the rollups catch up in', await timeAll([server], 1, settled), 's');
  // Autovacuum would do this within a minute.
  if (installation.databaseUrl) await query(installation.databaseUrl, 'vacuum analyze');
  for (const [name, path] of Object.entries(READS)) report(name, await p95Ms(60, (i) => api.get(path(i))), 'ms p95');
  for (const [name, path] of Object.entries(SLOW_READS)) report(name, await p95Ms(1, () => api.get(path())), 'ms');
  await remove(server);
  await settled(server);
  report('Memory after all this', residentMb(server.pid), 'MB', `peak ${Math.round(peakMb(server))}`);
});

test.skipIf(!inject('clusterUrl'))('the text index under a steady load', async ({ installation }) => {
  const requestsASecond = Math.ceil((25 * (peer?.rate ?? 128)) / 100);
  const bodies = otlpBodies(0, 100 * requestsASecond * STEADY_SECONDS, timeOf);
  const { api } = await installation.serve();
  const send = otlp(api);
  const [started, busy] = [performance.now(), busySeconds()];
  const lags = [];
  const seconds = await timeAll([...bodies.entries()], 4, async ([i, body]) => {
    await sleep(Math.max(0, started + (1000 * i) / requestsASecond - performance.now()));
    await send(body);
    if (i % requestsASecond === 0) lags.push((await pendingSpans(api)) / (100 * requestsASecond));
  });
  const note = `the index was ${lags.at(-1).toFixed(1)} s behind at the end, and ${Math.max(...lags).toFixed(1)} s at most`;
  const cores = ((busySeconds() - busy) / seconds).toFixed(1);
  report(
    `A steady ${100 * requestsASecond} a second`,
    (100 * bodies.length) / seconds,
    'traces/s',
    `${note}; ${cores} cores`,
  );
});
