import { z } from 'zod';
import { type ApiClient, apiPath } from '../../client/api-client.ts';
import { Label, Name } from '../../lib/schemas.ts';
import type { Comparison } from '../../runs/comparison/schemas.ts';
import { describeTarget } from '../../runs/describe-target.ts';
import type { DrawResult, ListedRun, RunCase, RunReport, RunSummary, Started } from '../../runs/schemas.ts';
import { isUnderWay } from '../../runs/status.ts';
import { firstOf, pick, snip } from '../brevity.ts';
import { type Call, defineTool, orJsonText, type Tool } from '../tool.ts';
import { MAX_CHARS, PAGING, RAISE_MAX_CHARS, readPage, withQuery } from './requests.ts';

const RunId = z.guid('is not the id of a run on the server');
// Clients commonly give up on a call after a minute.
const WaitSeconds = z.int().min(0).max(3600).default(45).describe('How long to wait for the run to end');

const summarise = (run: RunSummary & Partial<ListedRun>): object => ({
  runId: run.id,
  target: describeTarget(run.target),
  ...pick(run, 'status', 'dataset', 'cases', 'repeats', 'passRate', 'passRateInterval', 'pinned', 'createdAt', 'error'),
  judges: run.judges?.map((judge) => pick(judge, 'name', 'summary')),
});

const shortenDraw = (draw: DrawResult, maxChars: number): object => ({
  ...pick(draw, 'repeat', 'outcome', 'reason'),
  detail: snip(draw.detail ?? undefined, RAISE_MAX_CHARS, maxChars),
  output: snip(draw.output, RAISE_MAX_CHARS, maxChars),
  failedChecks: draw.checks
    .filter(({ passed }) => !passed)
    .map(({ name, detail }) => ({ name, detail: snip(detail, RAISE_MAX_CHARS, maxChars) })),
});

async function report(api: ApiClient, runId: string, waitSeconds: number, { signal, progress }: Call): Promise<object> {
  const run = await api.wait<RunReport>(apiPath`/api/runs/${runId}`, {
    timeoutMs: waitSeconds * 1000,
    onProgress({ completed, plannedDraws }) {
      signal.throwIfAborted();
      progress(completed, plannedDraws);
    },
  });
  // The route also answers for a judge's calibration, which has no target.
  if (!run.target) return { runId, status: run.status, hint: 'This is a calibration. Use get_judge_agreement.' };
  return {
    ...summarise(run),
    ...pick(run, 'completed', 'notCompleted', 'notCompletedByReason', 'failuresByCheck', 'costUsd', 'latencyMs'),
    ...pick(run, 'missingVariables', 'fewCases', 'baselineRunId'),
    notCompletedExample: snip(run.notCompletedExample?.detail, 'use get_server_results'),
    flakyCaseIds: firstOf(run.flakyCaseIds),
    correction: run.correction ?? undefined,
    hint: isUnderWay(run) ? 'It is still under way. Call get_server_run to wait for it.' : undefined,
  };
}

export const runTools = (api: ApiClient): Tool[] => [
  defineTool({
    name: 'start_server_run',
    description:
      "Run a dataset's dev cases on the server, against a prompt version or an endpoint that it knows. " +
      'This calls a model and costs money; estimate says how much and runs nothing.',
    effect: 'spends',
    takes: {
      dataset: Name,
      prompt: Name.optional(),
      version: Name.optional().describe("The prompt's version or label"),
      endpoint: Name.optional().describe('Instead of a prompt'),
      repeats: z.int().optional().describe('Draws of each case; 3 by default'),
      tags: orJsonText(z.array(Label)).optional().describe('Only cases with one of these'),
      sample: z.int().optional(),
      sampleSeed: z.int().optional(),
      maxCostUsd: z.number().optional(),
      estimate: z.boolean().optional(),
      waitSeconds: WaitSeconds,
    },
    async answer({ endpoint, estimate, waitSeconds, ...options }, call) {
      const request = { ...options, target: endpoint && { kind: 'endpoint', endpoint } };
      if (estimate) return api.call<object>('POST', '/api/run-estimates', request);
      const { id } = await api.call<Started>('POST', '/api/runs', request);
      return report(api, id, waitSeconds, call);
    },
  }),

  defineTool({
    name: 'list_server_runs',
    description: 'Dev runs on the server, newest first.',
    effect: 'reads',
    takes: { dataset: Name.optional(), ...PAGING },
    answer: (query) => readPage(api, '/api/runs', query, summarise),
  }),

  defineTool({
    name: 'get_server_run',
    description: 'The totals of a dev run on the server. It waits for one that is under way.',
    effect: 'reads',
    takes: { runId: RunId, waitSeconds: WaitSeconds },
    answer: ({ runId, waitSeconds }, call) => report(api, runId, waitSeconds, call),
  }),

  defineTool({
    name: 'get_server_results',
    description: "A dev run's cases, lowest pass rate first. With caseId, that case's answers and failed checks.",
    effect: 'reads',
    takes: { runId: RunId, caseId: Name.optional(), maxChars: MAX_CHARS, ...PAGING },
    answer: ({ runId, maxChars, ...query }) =>
      query.caseId
        ? readPage<DrawResult>(api, apiPath`/api/runs/${runId}/results`, query, (draw) => shortenDraw(draw, maxChars))
        : readPage<RunCase>(api, apiPath`/api/runs/${runId}/cases`, query, (item) => item),
  }),

  defineTool({
    name: 'compare_server_runs',
    description:
      'The change in pass rate between two dev runs, and the cases that fell and rose, largest move first. ' +
      'A changeInterval that holds 0 may be noise.',
    effect: 'reads',
    takes: {
      candidate: RunId,
      baseline: RunId.optional().describe("By default the dataset's pinned run"),
      limit: PAGING.limit,
      offset: z.int().min(0).max(9950).default(0).describe('Skips this many in each list of cases'),
    },
    async answer({ limit, offset, ...runs }) {
      const path = withQuery('/api/run-comparison', { ...runs, limit: offset + limit });
      const comparison = await api.call<Comparison>('GET', path);
      const lists = (['fell', 'rose', 'notCompared'] as const).map((name): [string, object] => [
        name,
        { ...comparison[name], items: comparison[name].items.slice(offset) },
      ]);
      return {
        baseline: summarise(comparison.baseline),
        candidate: summarise(comparison.candidate),
        ...pick(comparison, 'cases', 'totals'),
        byTag: firstOf(comparison.byTag.map((tag) => pick(tag, 'tag', 'cases', 'change', 'changeInterval'))),
        ...Object.fromEntries(lists),
      };
    },
  }),
];
