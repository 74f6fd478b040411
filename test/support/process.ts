import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli.js');

export const makeFolder = (parent = tmpdir()) => mkdtempSync(join(parent, 'goldtrace-test-'));

// A developer's own settings must never lead a test to their database or their provider.
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(GOLDTRACE_|EVALING_|OPENAI_|ANTHROPIC_|DATABASE_URL|NODE_ENV)/.test(name),
  ),
);

export function launch(command, args, { env, ...options } = {}) {
  const child = spawn(command, args, { env: { ...inherited, ...env }, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  let ended = false;
  const exited = once(child, 'close').then(([code]) => ((ended = true), { code, ...output }));

  return {
    pid: child.pid,
    output,
    exited,
    stop: (signal = 'SIGTERM') => (child.kill(signal), exited),
    /** Waits until the process prints this, and fails if it ends first. */
    async printed(pattern) {
      for (;;) {
        const match = pattern.exec(output.stdout + output.stderr);
        if (match) return match;
        if (ended) throw new Error(`${command} ended without printing ${pattern}:\n${output.stdout}${output.stderr}`);
        await sleep(20);
      }
    },
  };
}

export const goldtrace = (args, options) => launch(process.execPath, [CLI, ...args], options);

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Linux only. */
export const residentMb = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
