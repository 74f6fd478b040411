import { spawn } from 'node:child_process';
import { Outage } from '../../../engine/calling.ts';
import { MAX_REPLY_BYTES } from '../../../engine/providers/types.ts';
import type { UserFunction } from '../../../engine/scorers/types.ts';
import { NotCompleted } from '../../../engine/types.ts';
import { parsePythonJson, pythonJson } from '../../../formats/python/json.ts';
import { pythonStr } from '../../../formats/python/values.ts';
import { messageOf } from '../../../lib/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../lib/json.ts';
import { MEGABYTE, ReplyTooLarge } from '../../../lib/outbound.ts';
import { describeIssues } from '../../../lib/schemas.ts';
import { Completion, type ModelRequest, type Send } from './types.ts';

const KEPT_STDERR = 4000;

interface Shell {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

interface Ending {
  exit: number | string | null;
  stdout: string;
  stderr: string;
}

function runShell(command: string, shell: Shell, input: string, signal: AbortSignal): Promise<Ending> {
  return new Promise((resolve, reject) => {
    // In a group of its own, since ending only the shell would leave the script running.
    const detached = process.platform !== 'win32';
    const child = spawn(command, { ...shell, shell: true, detached });
    const chunks: Buffer[] = [];
    let bytes = 0;
    let stderr = '';

    function stop(reason: unknown): void {
      try {
        if (child.pid) process.kill(detached ? -child.pid : child.pid, 'SIGKILL');
      } catch {
        // It has just ended by itself.
      }
      for (const stream of child.stdio) stream?.destroy();
      reject(reason);
    }
    const abort = (): void => stop(signal.reason);
    signal.addEventListener('abort', abort, { once: true });
    child.stdout.on('data', (chunk: Buffer) => {
      if ((bytes += chunk.length) <= MAX_REPLY_BYTES) chunks.push(chunk);
      else stop(new ReplyTooLarge(`The command printed more than ${MAX_REPLY_BYTES / MEGABYTE} MB.`));
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-KEPT_STDERR)));
    child.on('error', reject).on('close', (code, killedBy) => {
      signal.removeEventListener('abort', abort);
      resolve({ exit: code ?? killedBy, stdout: Buffer.concat(chunks).toString(), stderr });
    });
    // A command need not read its input.
    child.stdin.on('error', () => {}).end(input);
  });
}

const hasText = (value: Json | undefined): value is JsonObject & { text: Json } =>
  isJsonObject(value) && 'text' in value;

function completionOf(reply: JsonObject & { text: Json }): Completion {
  const { success, data, error } = Completion.safeParse({ ...reply, text: pythonStr(reply.text) });
  if (!success) throw new NotCompleted('target_failed', `The answer's usage is wrong. ${describeIssues(error)}`);
  return data;
}

function replyIn(stdout: string): Json | undefined {
  try {
    return stdout.trimStart().startsWith('{') ? parsePythonJson(stdout.trim()) : undefined;
  } catch {
    return undefined;
  }
}

const asJson = (request: ModelRequest): Json => request as unknown as JsonObject;

export function commandSender(command: string, shell: Shell): Send {
  return async (request, signal, transcript) => {
    Object.assign(transcript, { command, request });
    const { exit, stdout, stderr } = await runShell(command, shell, pythonJson(asJson(request)), signal);
    Object.assign(transcript, { exit_code: exit, stdout, stderr });
    // A traceback ends with its cause.
    if (exit !== 0)
      throw new Outage(
        `The command exited with ${exit}: ${(stderr.trim() || stdout.trim() || 'no output').slice(-800)}`,
      );
    const reply = replyIn(stdout);
    return completionOf(hasText(reply) ? reply : { text: stdout });
  };
}

/** It is given what a command is given. An object without `text` is the output, as JSON. */
export function functionSender(call: UserFunction): Send {
  return async (request, signal, transcript) => {
    transcript.request = request;
    const reply = await call([asJson(request)], signal).catch((error: unknown) => {
      throw new Outage(`The function ${messageOf(error)}`);
    });
    transcript.response = reply;
    if (reply === null) throw new NotCompleted('target_failed', 'The function returned nothing.');
    return completionOf(hasText(reply) ? reply : { text: typeof reply === 'string' ? reply : pythonJson(reply) });
  };
}
