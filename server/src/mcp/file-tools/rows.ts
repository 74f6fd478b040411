import { failedCriteria, verdictOf } from '../../evals/aggregate.ts';
import type { Cell } from '../../evals/store/schemas.ts';
import { SNIPPET_CHARS, snip } from '../brevity.ts';

/** A cell as the tools list it. */
export function rowOf(cell: Cell, maxChars = SNIPPET_CHARS): object {
  const { variant, model, case_id, repeat, extra, skipped, error, output } = cell;
  const cut = (text: string | null): string | null => snip(text, 'use get_case_result', maxChars);
  const failed = failedCriteria(cell).map(([name, reason]) => [name, cut(reason)] as const);
  return {
    ...{ variant, model, case_id, repeat, extra, skipped },
    ...verdictOf(cell),
    ...(error === null ? { output: cut(output) } : { error: cut(error) }),
    ...(failed.length > 0 && { failed_criteria: Object.fromEntries(failed) }),
  };
}

/** Some of the cells that are wanted, and how many of those there are. It holds no others in memory. */
export async function readRows(
  cells: AsyncIterable<Cell>,
  isWanted: (cell: Cell) => boolean,
  { skip, take }: { skip: number; take: number },
): Promise<{ rows: object[]; total: number }> {
  const rows: object[] = [];
  let total = 0;
  for await (const cell of cells) if (isWanted(cell) && total++ >= skip && rows.length < take) rows.push(rowOf(cell));
  return { rows, total };
}
