// Runs the user's JavaScript and TypeScript functions. Each request and each reply is one line of JSON.
// It is a process of its own, so that what they print or break stays out of the command's output.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

/** @typedef {{ id: number, action: 'load' | 'call', path: string, name: string, given: unknown[] }} Request */
/** @typedef {Record<string, unknown> & { default?: Record<string, unknown> }} Module */

const writeReply = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
// The parent decides what Ctrl-C means.
process.on('SIGINT', () => {});

/** @type {Map<string, Promise<Module>>} */
const modules = new Map();

/** @type {(path: string) => Promise<Module>} */
async function load(path) {
  if (!/\.[cm]?ts$/.test(path)) return import(pathToFileURL(path).href);
  // Node 20 cannot read TypeScript by itself.
  const { createJiti } = await import('jiti');
  return createJiti(path, { fsCache: false }).import(path);
}

/** @param {Request} request */
async function perform({ action, path, name, given }) {
  if (!modules.has(path)) modules.set(path, load(path));
  const module = await modules.get(path);
  const exported = module?.[name] ?? module?.default?.[name];
  if (typeof exported !== 'function') return { error: 'is no function that the file exports' };
  return { result: (action === 'call' ? await exported(...given) : null) ?? null };
}

/** @param {Request} request */
async function answer(request) {
  const { id } = request;
  try {
    writeReply(`\n${JSON.stringify({ id, ...(await perform(request)) })}\n`);
  } catch (error) {
    writeReply(`\n${JSON.stringify({ id, error: `threw ${String(error)}` })}\n`);
  }
}

for await (const line of createInterface({ input: process.stdin })) void answer(JSON.parse(line));
process.exit(0);
