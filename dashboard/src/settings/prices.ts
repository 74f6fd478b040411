import { cache } from '../api/cache.ts';
import { commands } from '../api/commands.ts';
import { queries } from '../api/queries.ts';
import type { Price } from '../api/types.ts';

export const RATES = [
  { name: 'input', label: 'Input', required: true },
  { name: 'output', label: 'Output', required: true },
  { name: 'cachedInput', label: 'Cached input', required: false },
  { name: 'cacheWrite', label: 'Cache write', required: false },
] as const;

export const keyOf = ({ model, from }: Price): string => `${from ?? ''} ${model}`;

/** The API replaces the whole list, so it is read again first, to keep what another admin has just added. */
export async function replacePrice(old: Price | undefined, next: Price | undefined): Promise<void> {
  const { prices } = await cache.fetchQuery({ ...queries.settings(), staleTime: 0 });
  const others = prices.filter((price) => !old || keyOf(price) !== keyOf(old));
  await commands.changeSettings({ prices: next ? [...others, next] : others, expected: { prices } });
}
