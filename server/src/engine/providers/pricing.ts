import { findProvider } from '@pydantic/genai-prices';
import { costUsdOf } from '../prices.ts';
import type { Price } from '../schemas.ts';
import type { Usage } from '../types.ts';
import type { Bill } from './types.ts';

/** Models whose weights are not public. A server that answers with one is a gateway to its maker. */
const MAKERS: [RegExp, string][] = [
  [/^(gpt-(?!oss|neo|j|2)|chatgpt-|o\d\b)/i, 'openai'],
  [/^claude-/i, 'anthropic'],
  [/^gemini-/i, 'google'],
];

/** Gives a model's seller at this URL, as the price list names it. It has no prices for "unlisted". */
export function sellerAt(baseUrl: string): (model: string) => string {
  const listed = findProvider({ providerApiUrl: baseUrl })?.id;
  return (model) => listed ?? MAKERS.find(([names]) => names.test(model))?.[1] ?? 'unlisted';
}

export function pricing(baseUrl: string): (bill: Bill, prices: readonly Price[]) => Usage {
  const sellerOf = sellerAt(baseUrl);
  return (bill, prices) => ({
    inputTokens: bill.inputTokens,
    outputTokens: bill.outputTokens,
    costUsd:
      bill.costUsd ??
      costUsdOf({ ...bill, provider: sellerOf(bill.model), timestamp: new Date().toISOString() }, prices),
  });
}
