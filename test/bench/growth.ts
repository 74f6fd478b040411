import { readdirSync, readFileSync } from 'node:fs';
import pg from 'pg';
import { expect, inject } from 'vitest';
import { createClient } from '../support/client.ts';
import { connectMcp, envOf } from '../support/mcp.ts';
import { CLI, launch, makeFolder } from '../support/process.ts';
import { peakMb } from './usage.ts';

const USAGE = `data:text/javascript,process.on('exit', () => console.error('usage', JSON.stringify(process.resourceUsage())))`;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const shown = (figure) => (figure?.toLocaleString('en', { maximumSignificantDigits: 3 }) ?? '').padStart(9);

/** Of all its threads. It is 0 for a process that has ended, or runs on another machine. */
function cpuMsOf(pid) {
  try {
    const ofThread = (id) => parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8')) / 1e6;
    return readdirSync(`/proc/${pid}/task`).reduce((sum, id) => sum + ofThread(id), 0);
  } catch {
    return 0;
  }
}

/** Runs Node to its end, and gives its output and what it used. */
export async function runNode(args, { codes = [0], ...options }) {
  const { code, stdout, stderr } = await launch(process.execPath, ['--import', USAGE, ...args], options).exited;
  expect(codes, stderr).toContain(code);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(/usage (.+)/.exec(stderr)[1]);
  return { stdout, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 };
}

/**
 * Runs a scenario at each size, and prints its steps side by side: the time, the CPU time of the processes that `pidsOf`
 * names and of a command, and a command's peak memory. CPU time is what to compare on a busy machine.
 */
export async function atSizes(title, sizes, scenario, pidsOf = () => []) {
  const rows = new Map();
  const watched = [];
  const readCpu = async () => new Map([...(await pidsOf()), ...watched].map((pid) => [pid, cpuMsOf(pid)]));

  async function measure(work, i) {
    const before = await readCpu();
    const started = performance.now();
    const result = await work(i);
    const ms = performance.now() - started;
    let cpuMs = result?.cpuMs ?? 0;
    for (const [pid, now] of await readCpu()) cpuMs += Math.max(0, now - (before.get(pid) ?? 0));
    return { result, ms, cpuMs };
  }

  for (const size of sizes) {
    /** Records the median of `times` tries, and returns the last result. `floor` names an earlier step. */
    async function step(name, work, { times = 1, floor } = {}) {
      const tries = [];
      while (tries.length < times) tries.push(await measure(work, tries.length));
      const { result } = tries.at(-1);
      const [ms, cpuMs] = ['ms', 'cpuMs'].map((unit) => median(tries.map((one) => one[unit])));
      rows.set(name, { ...rows.get(name), floor, [size]: { ms, cpuMs, peakMb: result?.peakMb } });
      return result;
    }
    async function connect(options) {
      const mcp = await connectMcp(options);
      watched.push(mcp.client.transport.pid);
      return (name, given, times = 3) =>
        step(`MCP ${[name, given?.detail].join(' ')}`, () => mcp.call(name, given, { timeout: 900_000 }), { times });
    }
    await scenario({ size, step, connect });
  }

  const columns = (unit, ofSize) => `${sizes.map((size) => shown(ofSize(size)?.[unit])).join('')} |`;
  const heads = ['ms', 'CPU ms', 'MB'].map((unit) => `${unit.padStart(9 * sizes.length)} |`).join('');
  const lines = [...rows].map(([name, row]) => {
    const ratios = (unit) =>
      sizes.flatMap((size) => (row[size] ? (row[size][unit] / rows.get(row.floor)[size][unit]).toFixed(2) : []));
    const figures = ['ms', 'cpuMs', 'peakMb'].map((unit) => columns(unit, (size) => row[size])).join('');
    const note = row.floor ? ` times the floor: ${ratios('ms').join(', ')}; CPU ${ratios('cpuMs').join(', ')}` : '';
    return name.padEnd(46) + figures + note;
  });
  const atEach = columns('size', (size) => ({ size })).repeat(3);
  console.log([`\n${title.padEnd(46)}${heads}`, ' '.repeat(46) + atEach, ...lines].join('\n'));
}

/** `atSizes` on one server, in a new project at a tenth of `large` and then in another at `large`. */
export async function onServer(title, installation, large, scenario, serving) {
  const server = await installation.serve(serving);
  const database = installation.databaseUrl && new pg.Client(installation.databaseUrl);
  await database?.connect();
  const backends = `select pid from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()`;
  const pidsOf = async () => [server.pid, ...((await database?.query(backends))?.rows ?? []).map(({ pid }) => pid)];

  async function inProject({ size, step, connect }) {
    const { id, adminKey } = await server.api.post('/api/projects', { name: `Of ${size}` });
    const api = createClient(server.url, adminKey);
    const folder = makeFolder(installation.dataDir);
    const options = { cwd: folder, env: envOf(api) };
    await scenario({
      ...{ size, step, api, folder, database, projectId: id },
      connect: () => connect(options),
      cli: (args, codes) => runNode([CLI, ...args], { ...options, codes }),
      async reads(paths, times = 3) {
        for (const [name, path] of Object.entries(paths)) await step(name, () => api.get(path), { times });
      },
      /** Autovacuum would do this within a minute. */
      settle: () => database?.query('vacuum analyze'),
    });
    await step("The server's peak so far", () => ({ peakMb: peakMb(server) }));
  }
  const where = inject('clusterUrl') ? 'PostgreSQL' : 'embedded';
  await atSizes(`${title}, ${where}`, [large / 10, large], inProject, pidsOf).finally(() => database?.end());
}

/** Asks often, so that the wait adds little to a figure. */
export async function until(read, expected, interval = 100) {
  await expect.poll(read, { interval, timeout: 900_000 }).toMatchObject(expected);
}
