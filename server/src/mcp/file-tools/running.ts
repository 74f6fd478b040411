import { z } from 'zod';
import { isFailure } from '../../evals/aggregate.ts';
import { noticesOf } from '../../evals/reports/phrases.ts';
import { withoutSource } from '../../evals/running/model.ts';
import { runEval, runReport } from '../../evals/running/run.ts';
import { renderCell, validateEval } from '../../evals/running/validate.ts';
import { PAGE_SIZE, snip } from '../brevity.ts';
import { defineTool, orJsonText, type Tool } from '../tool.ts';
import { readRows } from './rows.ts';
import type { Workspace } from './workspace.ts';

const FIRST_FAILURES = 5;

const ConfigPath = z.string().min(1).optional().describe("By default the server's own, or eval.yaml");
const Names = orJsonText(z.array(z.string())).optional();

export const runningTools = (workspace: Workspace): Tool[] => [
  defineTool({
    name: 'run_eval',
    description:
      'Run an eval file to its end, and give its totals, its gate and its first failures. ' +
      'This calls models and costs money; render_prompt estimates how much.',
    effect: 'spends',
    takes: {
      config_path: ConfigPath,
      models: Names.describe('Only these, by id'),
      variants: Names,
      cases: Names,
      sample: z.int().optional().describe('Only this many cases, chosen at random'),
      sample_seed: z.int().optional().describe('One seed always chooses the same'),
      label: z.string().optional().describe('A name to find the run by'),
      no_cache: z.boolean().optional(),
      max_cost_usd: z.number().optional(),
      fail_fast: z.boolean().optional(),
      resume: z.string().optional().describe('An unfinished run, which is to go on'),
    },
    async answer({ config_path, sample_seed, no_cache, max_cost_usd, fail_fast, ...same }, { signal, progress }) {
      const options = { sampleSeed: sample_seed, maxCostUsd: max_cost_usd, failFast: fail_fast };
      const result = await runEval(
        { ...workspace.optionsFor(config_path), ...same, ...options, cache: no_cache ? false : undefined },
        { signal, onProgress: ({ done, total }) => progress(done, total) },
      );
      const { run, store } = result;
      const { path, selection, stopped_early, incomplete, ...report } = runReport(result);
      const { rows, total } = await readRows(store.cells(run.id), isFailure, { skip: 0, take: FIRST_FAILURES });
      const hints = [
        incomplete && 'It was cut short. Call run_eval with resume, and a higher max_cost_usd.',
        total > rows.length && 'get_run with detail "failures" has the other failures.',
      ];
      return {
        ...report,
        warnings: noticesOf(run),
        ...Object.fromEntries(Object.entries({ selection, stopped_early, incomplete }).filter(([, value]) => value)),
        ...(total > 0 && { failure_count: total, first_failures: rows }),
        hint: hints.filter(Boolean).join(' ') || undefined,
      };
    },
  }),

  defineTool({
    name: 'render_prompt',
    description:
      'With variant and case_id, the messages that would be sent. Otherwise it renders every case, and gives ' +
      'the number of requests, their estimated cost and what fails. It calls no model.',
    // It imports the scorers that the config names, and so runs the project's code.
    effect: 'writes',
    takes: { config_path: ConfigPath, variant: z.string().optional(), case_id: z.string().optional() },
    async answer({ config_path, variant, case_id }) {
      const options = workspace.optionsFor(config_path);
      if (variant !== undefined && case_id !== undefined) {
        const { messages, ...cell } = await renderCell({ config: options.config, variant, caseId: case_id });
        return { ...cell, messages: messages.map(withoutSource) };
      }
      const filters = {
        variants: variant === undefined ? [] : [variant],
        cases: case_id === undefined ? [] : [case_id],
      };
      const { requests, cells, estimate, warnings } = await validateEval({ ...options, ...filters });
      const errors = cells.filter(({ error }) => error !== null);
      return {
        requests,
        render_errors: errors
          .slice(0, PAGE_SIZE)
          .map((cell) => ({ ...cell, error: snip(cell.error, 'give variant and case_id') })),
        render_error_count: errors.length,
        ok: !errors.length,
        estimate,
        warnings,
      };
    },
  }),
];
