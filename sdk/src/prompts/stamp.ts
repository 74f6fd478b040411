import type { TraceOptions } from '../options.ts';
import { mergeOptions } from '../tracing/trace-options.ts';

const STAMP = Symbol.for('goldtrace.prompt');

export interface Stamp {
  name: string;
  promptVersion: string;
  variables: Record<string, unknown> | undefined;
}

/** The mark is on each message, since apps put them in a new list. It is not enumerable, so no provider is sent it. */
export function stamped<Message extends object>(message: Message, stamp: Stamp): Message {
  return Object.defineProperty(message, STAMP, { value: stamp });
}

/** The last one counts, since a conversation may hold those of earlier turns. */
export function stampIn(messages: unknown): Stamp | undefined {
  if (!Array.isArray(messages)) return undefined;
  return (messages as ({ [STAMP]?: Stamp } | null)[]).findLast((message) => message?.[STAMP])?.[STAMP];
}

/** The stamp says what was really sent, so it wins. */
export function withStamp<Options extends TraceOptions>(options: Options, stamp: Stamp | undefined): Options {
  if (!stamp) return options;
  const { name, promptVersion, variables } = stamp;
  return mergeOptions(options, { feature: options.feature ?? name, promptVersion, variables } as Options);
}
