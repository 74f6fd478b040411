import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import pg from 'pg';
import copy from 'pg-copy-streams';
import { trace } from '../support/client.ts';
import { random, text } from './otlp-load.ts';

export const TRACES = Number(process.env.BENCH_TRACES ?? 100_000);
export const CASES = Number(process.env.BENCH_CASES ?? 10_000);
const DAY_MS = 24 * 3600 * 1000;

/** An LlmTrace with about 2 KB of text. */
export const sampleTrace = (i) =>
  trace(`${Math.floor(random() * 2 ** 31).toString(16)}-${i}`, {
    promptVersion: `v${i % 5}`,
    userId: `user-${i % 1000}`,
    input: [{ role: 'user', content: text(1400) }],
    output: text(600),
    latencyMs: 200 + random() * 2000,
    timestamp: new Date(Date.UTC(2026, 11, 1) + (i / 4000) * DAY_MS).toISOString(),
  });

export const batchesOf = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));

/** Seconds that `clients` take to work through the items. */
export async function timeAll(items, clients, work) {
  const queue = items.values();
  const started = performance.now();
  await Promise.all(
    Array.from({ length: clients }, async (_, client) => {
      for (const item of queue) await work(item, client);
    }),
  );
  return (performance.now() - started) / 1000;
}

export async function p95Ms(times, work) {
  const durations = [];
  for (let i = 0; i < times; i++) durations.push(1000 * (await timeAll([i], 1, work)));
  return durations.sort((a, b) => a - b)[Math.ceil(times * 0.95) - 1];
}

export const report = (what, figure, unit, note = '') =>
  console.log(
    `${what.padEnd(46)}${figure.toLocaleString('en', { maximumSignificantDigits: 3 }).padStart(9)} ${unit.padEnd(10)}${note}`,
  );

/** Traces a second that PostgreSQL takes as ready-made rows, with no parsing, redaction or second index. */
export async function copyFloor(url, traces) {
  const pool = new pg.Pool({ connectionString: url });
  await pool.query('create table copy_floor (id text primary key, body text)');
  const chunks = batchesOf(traces, 100).map((batch) =>
    Buffer.from(batch.map((one) => `${one.traceId}\t${JSON.stringify(one)}\n`).join('')),
  );
  const clients = await Promise.all([1, 2, 3, 4].map(() => pool.connect()));
  const seconds = await timeAll(chunks, 4, (chunk, i) =>
    pipeline(Readable.from([chunk]), clients[i].query(copy.from('copy copy_floor from stdin'))),
  );
  for (const client of clients) client.release();
  await pool.query('drop table copy_floor; checkpoint');
  await pool.end();
  return traces.length / seconds;
}
