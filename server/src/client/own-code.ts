import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import type { Answer, Generate } from '@goldtrace/sdk';
import { parseExactJson, toJson } from '../../../sdk/src/json.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { isJsonObject } from '../lib/json.ts';
import { truncate } from '../lib/text.ts';
import { silentWhenHeldOut } from './held-out-output.ts';

const MAX_OUTPUT_LENGTH = 16 * 2 ** 20;
const KEPT_ERROR_LENGTH = 900;
const HAS_GROUPS = process.platform !== 'win32';

/** A module exports `generate`, or has it as its default. It may also export a `fingerprint`. */
export async function loadModule(path: string): Promise<{ generate: Generate; fingerprint: string | undefined }> {
  const loaded = (await import(pathToFileURL(path).href).catch((error: unknown) => {
    throw new AppError('invalid_input', `Cannot load ${path}: ${messageOf(error)}`);
  })) as Record<string, unknown>;
  // A CommonJS module's exports are its default.
  const { generate = loaded.default, fingerprint } = { ...(loaded.default as object), ...loaded } as typeof loaded;
  if (typeof generate !== 'function')
    throw new AppError('invalid_input', `${path} must export a function, as \`generate\` or as its default.`);
  if (fingerprint !== undefined && typeof fingerprint !== 'string')
    throw new AppError('invalid_input', `The \`fingerprint\` that ${path} exports must be text.`);
  return { generate: silentWhenHeldOut(generate as Generate), fingerprint };
}

/** Ends what the shell started too. */
function kill(child: ChildProcess): void {
  try {
    if (HAS_GROUPS && child.pid) process.kill(-child.pid, 'SIGKILL');
    else child.kill();
  } catch {
    // It has just ended by itself.
  }
}

/**
 * Runs a shell command for each draw, as an endpoint is called: JSON in on stdin, and JSON out on stdout. The input is
 * never part of the command line. What it prints never reaches our log, since it may quote a held-out case.
 */
export function commandGenerator(command: string): Generate {
  return async (input, { variables, traceparent, signal }) => {
    const env = { ...process.env, TRACEPARENT: traceparent };
    const child = spawn(command, { shell: true, detached: HAS_GROUPS, env });
    const stop = (): void => kill(child);
    let [stdout, stderr] = ['', ''];
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      if (stdout.length > MAX_OUTPUT_LENGTH) stop();
      else stdout += text;
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-KEPT_ERROR_LENGTH)));
    // A command may end without reading.
    child.stdin.on('error', () => {}).end(`${toJson({ input, variables, traceparent })}\n`);

    signal.addEventListener('abort', stop);
    const closed = once(child, 'close').finally(() => signal.removeEventListener('abort', stop));
    const [code, killer] = (await closed) as [number | null, string | null];
    if (stdout.length > MAX_OUTPUT_LENGTH) throw new Error('The command printed more than 16 MiB.');
    if (code !== 0) throw new Error(`The command ended with ${killer ?? `code ${code}`}. ${stderr.trim()}`);
    const answer = parseExactJson(stdout.trim());
    if (isJsonObject(answer) && 'output' in answer) return answer as unknown as Answer;
    throw new Error(`The command must print only JSON like {"output": "…"}. It printed: ${truncate(stdout, 300)}`);
  };
}
