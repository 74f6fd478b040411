import type { MarkdownNode } from './nodes.ts';

const PATIENCE_MS = 10_000;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

function ask(text: string): Promise<MarkdownNode[] | null> {
  const asked = (worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }));
  return new Promise((resolve) => {
    const timer = setTimeout(giveUp, PATIENCE_MS);
    function giveUp(): void {
      clearTimeout(timer);
      asked.terminate();
      worker = undefined;
      resolve(null);
    }
    asked.onerror = giveUp;
    asked.onmessage = ({ data }: MessageEvent<MarkdownNode[] | null>) => {
      clearTimeout(timer);
      resolve(data);
    };
    asked.postMessage(text);
  });
}

/**
 * Parses on another thread, which is loaded on first use: some text makes a parser or a highlighter very slow,
 * and only a thread can be stopped. Null if the text cannot be rendered, or is no longer wanted.
 */
export function readMarkdown(text: string, signal: AbortSignal): Promise<MarkdownNode[] | null> {
  const nodes = queue.then(() => (signal.aborted ? null : ask(text)));
  queue = nodes;
  return nodes;
}
