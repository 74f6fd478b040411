import { spawn } from 'node:child_process';
import { MEGABYTE, ReplyTooLarge } from './outbound.ts';

const KEPT_STDERR = 4000;

export interface Shell {
  cwd?: string;
  env: NodeJS.ProcessEnv;
}

interface Ending {
  exit: number | string | null;
  stdout: string;
  stderr: string;
}

export function runShell(
  command: string,
  shell: Shell,
  { input, maxBytes, signal }: { input: string; maxBytes: number; signal: AbortSignal },
): Promise<Ending> {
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
      if ((bytes += chunk.length) <= maxBytes) chunks.push(chunk);
      else stop(new ReplyTooLarge(`The command printed more than ${maxBytes / MEGABYTE} MB.`));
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
