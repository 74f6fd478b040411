import type { EarlierDraw } from '../../engine/runner.ts';
import { AppError } from '../../lib/errors.ts';
import { differentCases } from '../compare.ts';
import type { Progress } from '../reports/progress.ts';
import { caseResults, loadBaseline, type Results } from '../store/results.ts';
import { checkLabel, RunStore, type RunWriter } from '../store/runs.ts';
import type { Cell, Run } from '../store/schemas.ts';
import { applyThresholds, baselineCheck, sharedCasesChecks } from '../thresholds.ts';
import { type MatrixEnding, runMatrix } from './matrix.ts';
import { type EvalOptions, loadSetting, type Plan, withPlan } from './plan.ts';
import { Recorder } from './recorder.ts';
import { openRequestLog } from './request-log.ts';
import { asEarlierDraw, checkResumable, codeHashOf, matrixOf, optionsToResume } from './resume.ts';

export interface RunOptions extends EvalOptions {
  label?: string | undefined;
  /** These two are run references. A baseline may also be a file. */
  resume?: string | undefined;
  baseline?: string | undefined;
  failFast?: boolean | undefined;
  logRequests?: string | undefined;
  /** Someone is watching who can stop a source that never ends. */
  attended?: boolean | undefined;
}

export interface RunHooks {
  /** Ends the run at once, and leaves it resumable. */
  signal?: AbortSignal | undefined;
  /** Once at the start, and then with each cell as it is stored. */
  onProgress?: ((progress: Progress, cell?: Cell) => void) | undefined;
}

export interface RunResult {
  run: Run;
  store: RunStore;
  /** The gate failed, the run was cut short, or nothing was graded. */
  failed: boolean;
}

function checkOptions({ suite, set }: Plan, { maxCostUsd, logRequests, attended, label }: RunOptions): void {
  const refuse = (message: string): never => {
    throw new AppError('invalid_input', message);
  };
  checkLabel(label);
  if (maxCostUsd !== undefined && !(Number.isFinite(maxCostUsd) && maxCostUsd >= 0))
    refuse('The cost cap must be a number of US dollars, 0 or more.');
  if (logRequests !== undefined && suite.privacy.no_look)
    refuse('A request log holds prompts and answers word for word, so it cannot be written under no-look.');
  if (set.live?.limit === null && maxCostUsd === undefined && !attended)
    refuse(
      'The case source has no limit, and nobody is here to stop the run. Set its limit, or a cost cap (--max-cost).',
    );
}

function createRun(store: RunStore, plan: Plan, label: string | undefined): RunWriter {
  const { suite, models, judges, cases, fingerprint } = plan;
  const mocks = [...new Set([...models.map(({ spec }) => spec), ...judges])].filter(
    ({ provider }) => provider === 'mock',
  );
  return store.create({
    ...{ label, snapshot: plan.conceal(suite.snapshot), config_sha256: fingerprint, no_look: suite.privacy.no_look },
    ...{ matrix: matrixOf(plan), selection: cases.selection, code_sha256: codeHashOf(plan) },
    ...(suite.repeats > 1 && { repeats: suite.repeats }),
    ...(suite.format === 'rubricary' && { format: suite.format }),
    ...(mocks.length > 0 && { mock_models: mocks.map(({ id }) => id) }),
  });
}

async function execute(
  plan: Plan,
  writer: RunWriter,
  {
    store,
    baseline,
    options,
    hooks,
  }: { store: RunStore; baseline: Results | null; options: RunOptions; hooks: RunHooks },
): Promise<RunResult> {
  const { suite, ledger, warnings, cache } = plan;
  const { signal = new AbortController().signal, onProgress } = hooks;
  const recorder = new Recorder(plan, writer);
  const earlier: EarlierDraw[] = [];
  for await (const cell of store.cells(writer.run.id)) {
    recorder.count(cell);
    earlier.push(asEarlierDraw(cell));
  }
  recorder.carryOver(writer.run);
  onProgress?.(recorder.progress);

  let ending: MatrixEnding;
  try {
    ending = await runMatrix(plan, recorder, {
      ...{ runId: writer.run.id, signal, earlier, failFast: options.failFast ?? false },
      baseline: suite.repeats > 1 ? baseline : null,
      onCell: (cell) => onProgress?.(recorder.progress, cell),
    });
  } catch (error) {
    const run = writer.finish({ status: 'incomplete', ...recorder.result, gate: null, warnings: [...warnings] });
    if (!signal.aborted) throw error;
    return { run, store, failed: true };
  }

  const { counts, aggregates } = recorder.result;
  const isUngraded = !recorder.graded && (!aggregates.overall.cases || counts.failed > 0 || ledger.failedCalls > 0);
  const cases = baseline ? await caseResults(store.cells(writer.run.id)) : [];
  const difference = baseline && !ending.stoppedBy && differentCases(baseline, { cases, run: writer.run });
  const notices = [
    difference && `The baseline is the first run here, and this is the second. ${difference}`,
    cache?.problem,
    ending.stoppedBy === 'cap' &&
      'The cost cap stopped the run, so the figures cover only what ran. Resume it with a higher cap.',
    options.maxCostUsd !== undefined &&
      ledger.unpricedCalls > 0 &&
      'The cost cap could not count every call, since a model has no known price. Set its params.pricing.',
    !recorder.graded && (counts.total ? 'Nothing was graded, so this run says nothing about quality.' : 'No cell ran.'),
  ];
  const compared = baseline ? [ending.adaptive ?? baselineCheck(aggregates.overall, baseline.aggregates.overall)] : [];
  if (baseline && !ending.adaptive) compared.push(...sharedCasesChecks(cases, baseline.cases));
  const run = writer.finish({
    ...recorder.result,
    status: ending.stoppedBy === 'cap' ? 'incomplete' : 'complete',
    stopped_early: ending.stoppedBy === 'failure',
    gate: applyThresholds(suite.thresholds, aggregates.overall, compared, ending.stoppedBy !== undefined),
    warnings: [...warnings, ...notices.filter((notice) => typeof notice === 'string')],
    ...(baseline && { baseline: baseline.id }),
  });
  return { run, store, failed: run.gate?.passed === false || ending.stoppedBy !== undefined || isUngraded };
}

/** Whatever is wrong with the files or the options throws an AppError before the first call. */
export async function runEval(given: RunOptions, hooks: RunHooks = {}): Promise<RunResult> {
  let setting = await loadSetting(given);
  const store = new RunStore(setting.settings.outputDir);
  const resumed = given.resume === undefined ? undefined : store.resolve(given.resume);
  const options = resumed ? optionsToResume(resumed, given) : given;
  if (resumed) setting = await loadSetting(options);

  return withPlan(setting, options, async (plan) => {
    const { thresholds, directory } = plan.suite;
    checkOptions(plan, options);
    if (resumed) checkResumable(resumed, plan);
    // A resumed run keeps the baseline that it started with.
    const flag = options.baseline ?? (resumed?.baseline === thresholds.baseline ? undefined : resumed?.baseline);
    const baseline = await loadBaseline(store, { flag, config: thresholds.baseline, directory });
    if (options.logRequests !== undefined) plan.log = openRequestLog(options.logRequests, plan.conceal);
    const writer = resumed ? await store.reopen(resumed.id) : createRun(store, plan, options.label);
    if (resumed || baseline) writer.update({ status: 'running', baseline: baseline?.id });
    return execute(plan, writer, { store, baseline, options, hooks });
  });
}

/** What `--json run` prints. */
export function runReport({ run, store }: RunResult): Record<string, unknown> {
  const { id, counts, totals, aggregates, gate, warnings, selection, stopped_early, status, format, mock_models } = run;
  const overall = aggregates?.overall;
  return {
    ...{ run_id: id, path: store.pathOf(id), counts, totals, aggregates, gate, warnings, selection, stopped_early },
    incomplete: status !== 'complete',
    mock_models,
    ...(format === 'rubricary' && { score: overall?.cases ? Number((100 * overall.pass_rate).toFixed(4)) : null }),
  };
}
