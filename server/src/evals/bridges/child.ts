import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { findJson } from '../../formats/python/json.ts';
import { isJsonObject, type Json, type JsonObject } from '../../lib/json.ts';

const TIMEOUT_SECONDS = 300;
const GRACE_MS = 2000;

export interface Program {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  /** What to do when the command is not there. */
  advice: string;
  encode(request: JsonObject): string;
}

export interface Request extends JsonObject {
  action: string;
  path: string;
  name: string;
  given: Json[];
}

/** One process that runs the user's code, many calls at once. Errors read on from the name of the function. */
export class Child {
  readonly #program: Program;
  readonly #isMuted: boolean;
  readonly #process: ChildProcessByStdio<Writable, Readable, null>;
  readonly #waiting = new Map<Json | undefined, (reply: JsonObject) => void>();
  #lastId = 0;
  #hasEnded = false;

  constructor(program: Program, isMuted: boolean) {
    const { command, args, env, advice } = program;
    this.#program = program;
    this.#isMuted = isMuted;
    this.#process = spawn(command, args, { env, stdio: ['pipe', 'pipe', isMuted ? 'ignore' : 'inherit'] });
    this.#process.on('error', ({ message }) =>
      this.#end(`needs ${command}, which did not start (${message}). ${advice}`),
    );
    this.#process.on('exit', (code, signal) =>
      this.#end(`was cut off: its process ended with ${signal ?? `code ${code}`}`),
    );
    // A write fails only when the process has ended, which is reported above.
    this.#process.stdin.on('error', () => {});
    createInterface({ input: this.#process.stdout }).on('line', (line) => this.#receive(line));
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  async ask(request: Request, signal?: AbortSignal): Promise<Json> {
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const abort = (): void => this.#waiting.get(id)?.({});
    // Code that never returns can only be stopped with its process.
    const timer = setTimeout(
      () => this.#end(`was cut off: a call took over ${TIMEOUT_SECONDS} seconds`),
      TIMEOUT_SECONDS * 1000,
    );
    signal?.addEventListener('abort', abort);
    const { result = null, error } = await new Promise<JsonObject>((resolve) => {
      this.#waiting.set(id, resolve);
      this.#process.stdin.write(`${this.#program.encode({ id, ...request })}\n`);
    });
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
    this.#waiting.delete(id);
    signal?.throwIfAborted();
    if (typeof error === 'string') throw new Error(error);
    return result;
  }

  close(): void {
    this.#end('was cut off by the end of the run');
  }

  #receive(line: string): void {
    const found = line.startsWith('{"id":') ? findJson(line) : undefined;
    if (found && found.problem === undefined && isJsonObject(found.value))
      this.#waiting.get(found.value.id)?.(found.value);
    // From a program that the user's code started.
    else if (line && !this.#isMuted) process.stderr.write(`${line}\n`);
  }

  #end(error: string): void {
    if (this.hasEnded) return;
    this.#hasEnded = true;
    for (const resolve of this.#waiting.values()) resolve({ error });
    this.#process.stdin.end();
    const kill = setTimeout(() => this.#process.kill('SIGKILL'), GRACE_MS).unref();
    this.#process.once('exit', () => clearTimeout(kill));
  }
}
