import { asMarkdown } from '../../client/reports/document.ts';
import { compareResults } from '../../evals/compare.ts';
import { comparisonDocument, comparisonText } from '../../evals/reports/comparison.ts';
import { saveText } from '../../evals/reports/export.ts';
import { comparisonHtml } from '../../evals/reports/html/comparison.ts';
import { loadResults } from '../../evals/store/results.ts';
import type { Globals } from './commands.ts';
import { outputFor } from './output.ts';
import { storeOf } from './store.ts';

export interface CompareFlags {
  html?: string;
  markdown?: string;
}

/** It exits 0 on a regression too: gating is the job of `run`. */
export async function compare(first: string, second: string, flags: CompareFlags & Globals): Promise<void> {
  const store = storeOf(flags);
  const [a, b] = [await loadResults(store, first), await loadResults(store, second)];
  const comparison = compareResults(a, b);
  if (flags.html) await saveText(flags.html, [await comparisonHtml(store, a, b, comparison)]);
  if (flags.markdown) await saveText(flags.markdown, [asMarkdown(comparisonDocument(comparison))]);
  const output = outputFor(flags);
  output.result(comparison, () => comparisonText(output.screen, comparison, { all: flags.verbose }));
}
