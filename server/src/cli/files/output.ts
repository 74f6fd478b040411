import { pipeline } from 'node:stream/promises';
import { printableJson } from '../../client/reports/document.ts';
import { type Screen, screenOf } from '../../evals/reports/layout.ts';
import { noticeLines } from '../../evals/reports/terminal.ts';
import type { Globals } from './commands.ts';

export interface Output {
  screen: Screen;
  /** What the command was asked for: `value` with `--json`, else the text. `--quiet` does not hide it. */
  result(value: unknown, text: () => string): void;
  /** Hidden by `--quiet` and `--json`. Text from users must have been through `printable`, `wrap` or `table`. */
  say(text: string): void;
  /** On standard error. */
  warn(message: string): void;
}

export function outputFor({ json, quiet, color }: Globals): Output {
  const screen = screenOf(process.stdout, color);
  return {
    screen,
    result(value, text) {
      const printed = json ? printableJson(JSON.stringify(value, null, 2)) : text();
      if (printed) console.log(printed);
    },
    say(text) {
      if (!quiet && !json) console.log(text);
    },
    warn(message) {
      console.error(noticeLines(screenOf(process.stderr, color), [message]));
    },
  };
}

/** No faster than it is read. A reader that has seen enough, such as `head`, is no error. */
export async function printAll(pieces: AsyncIterable<string>): Promise<void> {
  try {
    await pipeline(pieces, process.stdout, { end: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}
