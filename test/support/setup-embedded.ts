import { rmSync } from 'node:fs';
import { goldtrace, makeFolder } from './process.ts';

/** Creating an embedded database takes seconds, so servers start from copies of one. */
export default async function ({ provide }) {
  const template = makeFolder();
  const server = goldtrace(['serve', '--port', '0', '--data-dir', template]);
  await server.printed(/Sign in/);
  await server.stop();
  provide('embeddedTemplate', template);
  return () => rmSync(template, { recursive: true });
}
