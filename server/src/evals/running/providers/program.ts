import { Outage } from '../../../engine/calling.ts';
import { MAX_REPLY_BYTES } from '../../../engine/providers/types.ts';
import type { UserFunction } from '../../../engine/scorers/types.ts';
import { NotCompleted } from '../../../engine/types.ts';
import { parsePythonJson, pythonJson } from '../../../formats/python/json.ts';
import { pythonStr } from '../../../formats/python/values.ts';
import { messageOf } from '../../../lib/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../lib/json.ts';
import { describeIssues } from '../../../lib/schemas.ts';
import { runShell, type Shell } from '../../../lib/shell.ts';
import { Completion, type ModelRequest, type Send } from './types.ts';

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
    const input = pythonJson(asJson(request));
    const { exit, stdout, stderr } = await runShell(command, shell, { input, maxBytes: MAX_REPLY_BYTES, signal });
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
