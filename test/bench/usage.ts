import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { query } from '../support/postgres.ts';
import { timeAll } from './load.ts';

// What a server has used. These read /proc, so they need Linux.

export const peakMb = ({ pid }) => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

export function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ');
  // User and system time, in Linux's ticks of 10 ms.
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/** Of the whole machine, so that the database and the load count too. */
export function busySeconds() {
  const [user, nice, system, , , irq, softIrq] = readFileSync('/proc/stat', 'utf8').split(/\s+/).slice(1).map(Number);
  return (user + nice + system + irq + softIrq) / 100;
}

export const pendingSpans = async (api) => (await api.get('/api/text-index')).pendingSpans;

/** Seconds until less than a block waits for the text index. */
export const indexed = (api) =>
  timeAll([0], 1, () => expect.poll(() => pendingSpans(api), { interval: 500, timeout: 1_500_000 }).toBeLessThan(128));

/** Bytes of the text index, and of every other table with its indexes. */
export async function diskUsed(url) {
  const [{ index, all }] = await query(
    url,
    `select pg_total_relation_size('text_blocks') as index, sum(pg_total_relation_size(relid)) as all from pg_stat_user_tables`,
  );
  return { index: Number(index), rest: all - index };
}
