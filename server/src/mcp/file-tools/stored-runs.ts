import { z } from 'zod';
import { isFailure } from '../../evals/aggregate.ts';
import { compareResults } from '../../evals/compare.ts';
import { mockNotice, noticesOf } from '../../evals/reports/phrases.ts';
import { loadResults } from '../../evals/store/results.ts';
import { AppError } from '../../lib/errors.ts';
import { PAGE_SIZE } from '../brevity.ts';
import { defineTool, type Tool } from '../tool.ts';
import { readRows, rowOf } from './rows.ts';
import type { Workspace } from './workspace.ts';

const RunReference = z.string().min(1).describe('An id, a label, "latest" or "baseline"');
const Page = z.int().min(1).default(1);

const describePage = (page: number, returned: number, total: number): object => ({
  ...{ page, page_size: PAGE_SIZE, returned, total },
  has_more: page * PAGE_SIZE < total,
});

export const storedRunTools = (workspace: Workspace): Tool[] => [
  defineTool({
    name: 'get_run',
    description: `A stored run's summary, and with detail its failures or all its cells, ${PAGE_SIZE} to a page.`,
    effect: 'reads',
    takes: {
      run_id: RunReference,
      detail: z.enum(['summary', 'failures', 'full']).default('summary'),
      page: Page,
    },
    async answer({ run_id, detail, page }) {
      const { store, run } = workspace.find(run_id);
      const { id, label, status, started_at, counts, totals, aggregates, gate } = run;
      const warnings = noticesOf(run);
      const summary = { run_id: id, label, status, started_at, counts, totals, aggregates, gate, warnings };
      if (detail === 'summary') return summary;

      const skip = (page - 1) * PAGE_SIZE;
      const isWanted = detail === 'failures' ? isFailure : () => true;
      const { rows, total } = await readRows(store.cells(id), isWanted, { skip, take: PAGE_SIZE });
      return { ...summary, cells: rows, page: describePage(page, rows.length, total) };
    },
  }),

  defineTool({
    name: 'get_case_result',
    description: 'One cell in full: the messages that were sent, the whole output, and every criterion.',
    effect: 'reads',
    takes: {
      run_id: RunReference,
      variant: z.string(),
      model: z.string(),
      case_id: z.string(),
      repeat: z.int().min(1).default(1).describe('In a run with repeats'),
    },
    async answer({ run_id, variant, model, case_id, repeat }) {
      const { store, run } = workspace.find(run_id);
      for await (const cell of store.cells(run.id)) {
        if (cell.case_id !== case_id || cell.variant !== variant || cell.model !== model) continue;
        if ((cell.repeat ?? 1) !== repeat) continue;
        const { scores, messages, input_tokens, output_tokens, cost_usd, latency_ms, cached } = cell;
        const usage = { input_tokens, output_tokens, cost_usd, latency_ms, cached };
        return { ...rowOf(cell, Infinity), scores, messages, usage };
      }
      const cell = `${variant} × ${model} × ${case_id}`;
      throw new AppError('not_found', `Run ${run.id} has no cell ${cell}. get_run with detail "full" lists them.`);
    },
  }),

  defineTool({
    name: 'compare_runs',
    description:
      'How run b differs from run a, in total and for each variant and model. `moved` lists the cases that changed, ' +
      `worst first and ${PAGE_SIZE} to a page. If paired.interval holds 0, the change may be noise.`,
    effect: 'reads',
    takes: {
      run_a: RunReference.describe('An id, a label, "latest", "baseline", or the path of a baseline file'),
      run_b: RunReference,
      page: Page,
    },
    async answer({ run_a, run_b, page }) {
      const store = workspace.store();
      const comparison = compareResults(await loadResults(store, run_a), await loadResults(store, run_b));
      const moved = comparison.moved.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
      const notice = mockNotice(comparison);
      return { ...comparison, moved, page: describePage(page, moved.length, comparison.moved.length), notice };
    },
  }),

  defineTool({
    name: 'list_runs',
    description: 'Stored runs, newest first, and which one is the baseline.',
    effect: 'reads',
    takes: { limit: z.int().min(1).default(PAGE_SIZE), offset: z.int().min(0).default(0) },
    async answer({ limit, offset }) {
      const store = workspace.store();
      const all = store.list();
      const runs = all.slice(offset, offset + limit).map(({ id, label, status, started_at, aggregates }) => ({
        ...{ run_id: id, label, status, started_at },
        score: aggregates?.overall.score ?? null,
        pass_rate: aggregates?.overall.pass_rate ?? null,
      }));
      return { runs, total: all.length, baseline: store.pinned() };
    },
  }),

  defineTool({
    name: 'set_baseline',
    description: 'Pin a run as the baseline, which later runs are compared with and may be gated on.',
    effect: 'replaces',
    takes: { run_id: RunReference },
    async answer({ run_id }) {
      const { store, run } = workspace.find(run_id);
      return { baseline: store.pin(run.id).id };
    },
  }),
];
