// The server restarts when its source changes, and Vite reloads the dashboard.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from './run.mjs';
import { setUp } from './setup.mjs';

setUp();
const { watch } = await import('rolldown');
const { createServer } = await import('vite');
const { default: serverBuild } = await import('../rolldown.config.js');

const args = process.argv.slice(2);
const port = /--port[= ](\d+)/.exec(args.join(' '))?.[1] ?? '4318';
process.env.GOLDTRACE_URL = `http://127.0.0.1:${port}`;
const vite = await (await createServer({ root: join(ROOT, 'dashboard'), clearScreen: false })).listen();
const env = { ...process.env, GOLDTRACE_PUBLIC_URL: vite.resolvedUrls?.local[0] };

/** @type {import('node:child_process').ChildProcess | undefined} */
let server;

/** @type {() => Promise<void>} */
async function stopServer() {
  if (server?.kill()) await once(server, 'exit');
}

const watcher = watch(serverBuild);
watcher.on('event', async (event) => {
  if (event.code === 'ERROR') console.error(event.error.message);
  if (event.code !== 'BUNDLE_END') return;
  await event.result.close();
  await stopServer();
  server = spawn(process.execPath, ['dist/cli.js', 'serve', ...args], { cwd: ROOT, env, stdio: 'inherit' });
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => void stopServer().then(() => process.exit()));
}
