import type { EarlierDraw } from '../../engine/runner.ts';
import { AppError } from '../../lib/errors.ts';
import { sha256 } from '../../lib/hashes.ts';
import { canonicalJson } from '../../lib/json.ts';
import { verdictOf } from '../aggregate.ts';
import { caseKey } from '../store/results.ts';
import type { Cell, Run } from '../store/schemas.ts';
import { FIRST_CASE_DRAW } from './cell.ts';
import type { EvalOptions, Plan } from './plan.ts';

const refuse = ({ id }: Run, why: string): never => {
  throw new AppError('conflict', `Run ${id} cannot be resumed: ${why}`);
};

/** What the run sets out to do, which flags can change without changing a file. */
export function matrixOf({ variants, models, cases, set }: Plan): Run['matrix'] {
  if (set.live) return null;
  return {
    variants: variants.map(({ name }) => name).sort(),
    models: models.map(({ spec }) => spec.id).sort(),
    cases: cases.digests.ids,
    count: cases.count,
  };
}

export function codeHashOf({ models }: Plan): string | undefined {
  const versions = models.flatMap(({ codeVersion = [] }) => codeVersion);
  return versions.length ? sha256(versions.join('\n')) : undefined;
}

/** The options with the run's own sample, repeats and privacy. */
export function optionsToResume<Options extends EvalOptions>(run: Run, options: Options): Options {
  if (run.status === 'complete') refuse(run, 'it is already complete.');
  const { sample, seed, available = 0 } = run.selection ?? {};
  const isSame = (given: number | undefined, own: number | undefined): boolean => given === undefined || given === own;
  if (!isSame(options.sample && Math.min(options.sample, available), sample) || !isSame(options.sampleSeed, seed))
    refuse(run, 'it has another sample. Leave out the sample and its seed, and its own are used.');
  if (!isSame(options.repeats, run.repeats ?? 1)) refuse(run, 'it has another number of repeats.');
  return { ...options, sample, sampleSeed: seed, repeats: run.repeats ?? 1, noLook: options.noLook || run.no_look };
}

export function checkResumable(run: Run, plan: Plan): void {
  if (plan.set.live) refuse(run, 'a source may give other cases the second time. Start a new run.');
  if (canonicalJson(run.matrix?.variants ?? null) !== canonicalJson(matrixOf(plan)?.variants))
    refuse(run, 'it has other variants. Give the filters that it started with.');
  if (run.config_sha256 !== plan.fingerprint)
    refuse(
      run,
      'the config, a prompt, a case or an attachment has changed since. Start a new run; the cache keeps what was answered.',
    );
  if (canonicalJson(run.matrix) !== canonicalJson(matrixOf(plan)))
    refuse(run, 'it has other models or cases. Give the filters that it started with.');
  // Not refused, since a command may name a file that it writes to, and could then never be resumed.
  if (run.code_sha256 !== codeHashOf(plan))
    plan.warnings.add(
      'A file of a command or a function changed before the run was resumed, so its answers may come from two versions.',
    );
}

/** A cell that errored counts as failed, so it is not tried again. */
export function asEarlierDraw(cell: Cell): EarlierDraw {
  const draw = (cell.repeat ?? 1) - 1;
  return {
    ...{ caseId: caseKey(cell), side: 'candidate', ungraded: null },
    stage: draw >= FIRST_CASE_DRAW ? 'case' : 'suite',
    repeat: draw % FIRST_CASE_DRAW,
    outcome: verdictOf(cell).passed ? 'passed' : 'failed',
  };
}
