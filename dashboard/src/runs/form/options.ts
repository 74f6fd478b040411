import type { RunOptions } from '../types.ts';

type Common = Pick<RunOptions, 'concurrency' | 'drawsPerMinute' | 'maxCostUsd' | 'stream'>;
export type RunShape = Common & { repeats: number; tags?: string[]; sample?: number };

/** How a run is to go, as a form holds it. */
export type OptionTexts = Record<Exclude<keyof RunShape, 'stream'>, string> & { stream: boolean };

export const numberOf = (text: string): number | undefined => (text ? Number(text) : undefined);
export const textOf = (value: number | null | undefined): string => String(value ?? '');

export const toTexts = (shape: Partial<RunShape> & Pick<RunShape, 'repeats'>): OptionTexts => ({
  repeats: textOf(shape.repeats),
  concurrency: textOf(shape.concurrency),
  drawsPerMinute: textOf(shape.drawsPerMinute),
  maxCostUsd: textOf(shape.maxCostUsd),
  sample: textOf(shape.sample),
  tags: shape.tags?.join(', ') ?? '',
  stream: shape.stream ?? false,
});

/** What is left empty is left out, for the server's default. */
export function fromTexts(texts: OptionTexts): Partial<RunShape> {
  const tags = texts.tags
    .split(',')
    .map((tag) => tag.trim())
    .filter(Boolean);
  return {
    repeats: numberOf(texts.repeats),
    concurrency: numberOf(texts.concurrency),
    drawsPerMinute: numberOf(texts.drawsPerMinute),
    maxCostUsd: numberOf(texts.maxCostUsd),
    sample: numberOf(texts.sample),
    tags: tags.length ? tags : undefined,
    stream: texts.stream,
  };
}
