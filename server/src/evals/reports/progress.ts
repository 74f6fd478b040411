import { usd } from '../../client/reports/phrases.ts';
import { plural } from '../../lib/text.ts';
import { cut, paint, type Screen, screenOf } from './layout.ts';
import { whole } from './phrases.ts';

export interface Progress {
  done: number;
  /** Null when a source cannot count its cases. */
  total: number | null;
  errors?: number | undefined;
  cached?: number | undefined;
  costUsd?: number | null | undefined;
}

export interface ProgressDisplay {
  /** Cheap enough to call for each cell. */
  update(progress: Progress): void;
  /** Runs `print` with the bar out of its way. */
  above(print: () => void): void;
  stop(): void;
}

const REDRAW_MS = 100;
const LOG_EVERY_MS = 10_000;
const CLEAR_LINE = '\r\x1b[2K';
const WIDEST_BAR = 24;

function duration(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Cached cells, and those of a resumed run, take no time, so the pace is that of the others. */
export function timeLeftMs(first: Progress, now: Progress, elapsedMs: number): number | null {
  const done = now.done - first.done;
  const paced = done - ((now.cached ?? 0) - (first.cached ?? 0)) || done;
  return now.total === null || now.done >= now.total || paced <= 0
    ? null
    : (elapsedMs / paced) * (now.total - now.done);
}

function progressText({ done, total, errors, costUsd }: Progress, leftMs: number | null): string {
  return [
    total === null ? plural(done, 'cell') : `${whole(done)}/${plural(total, 'cell')}`,
    errors && plural(errors, 'error'),
    costUsd != null && usd(costUsd),
    leftMs !== null && `${duration(leftMs)} left`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** It leaves the last column free, since a line that wraps cannot be drawn over. */
function progressBar(screen: Screen, progress: Progress, leftMs: number | null): string {
  const text = cut(progressText(progress, leftMs), screen.width - 1);
  const width = Math.min(WIDEST_BAR, screen.width - text.length - 2);
  if (!progress.total || width < 5) return text;
  const filled = Math.floor(width * Math.min(1, progress.done / progress.total));
  return `${paint(screen, 'green', '█'.repeat(filled))}${paint(screen, 'dim', '░'.repeat(width - filled))} ${text}`;
}

/** A bar on a terminal, and a plain line every ten seconds anywhere else. Both go to standard error. */
export function startProgress(
  { quiet = false, color = true }: { quiet?: boolean | undefined; color?: boolean | undefined } = {},
  stream: NodeJS.WriteStream = process.stderr,
): ProgressDisplay {
  const live = stream.isTTY && process.env.TERM !== 'dumb' && ['', 'false', '0'].includes(process.env.CI ?? '');
  let start: { progress: Progress; at: number } | undefined;
  let latest: Progress | undefined;
  let drawn = false;

  const draw = (): void => {
    if (!start || !latest) return;
    const leftMs = timeLeftMs(start.progress, latest, performance.now() - start.at);
    if (live) stream.write(CLEAR_LINE + progressBar(screenOf(stream, color), latest, leftMs));
    else stream.write(`${progressText(latest, leftMs)}\n`);
    drawn = live;
  };
  const erase = (): void => {
    if (drawn) stream.write(CLEAR_LINE);
    drawn = false;
  };
  const timer = quiet ? undefined : setInterval(draw, live ? REDRAW_MS : LOG_EVERY_MS).unref();

  return {
    update(progress) {
      start ??= { progress: { ...progress }, at: performance.now() };
      latest = progress;
    },
    above(print) {
      erase();
      print();
    },
    stop() {
      clearInterval(timer);
      erase();
    },
  };
}
