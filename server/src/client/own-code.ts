import { pathToFileURL } from 'node:url';
import type { Answer, Generate } from '@goldtrace/sdk';
import { parseExactJson, toJson } from '../../../sdk/src/json.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { isJsonObject } from '../lib/json.ts';
import { MEGABYTE } from '../lib/outbound.ts';
import { runShell } from '../lib/shell.ts';
import { truncate } from '../lib/text.ts';
import { silentWhenHeldOut } from './held-out-output.ts';

const MAX_OUTPUT_BYTES = 16 * MEGABYTE;
const KEPT_ERROR_LENGTH = 900;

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

/**
 * Runs a shell command for each draw, as an endpoint is called: JSON in on stdin, and JSON out on stdout. The input is
 * never part of the command line. What it prints never reaches our log, since it may quote a held-out case.
 */
export function commandGenerator(command: string): Generate {
  return async (input, { variables, traceparent, signal }) => {
    const env = { ...process.env, TRACEPARENT: traceparent };
    const sent = `${toJson({ input, variables, traceparent })}\n`;
    const { exit, stdout, stderr } = await runShell(
      command,
      { env },
      { input: sent, maxBytes: MAX_OUTPUT_BYTES, signal },
    );
    if (exit !== 0) {
      const ending = typeof exit === 'number' ? `code ${exit}` : exit;
      throw new Error(`The command ended with ${ending}. ${stderr.slice(-KEPT_ERROR_LENGTH).trim()}`);
    }
    const answer = parseExactJson(stdout.trim());
    if (isJsonObject(answer) && 'output' in answer) return answer as unknown as Answer;
    throw new Error(`The command must print only JSON like {"output": "…"}. It printed: ${truncate(stdout, 300)}`);
  };
}
