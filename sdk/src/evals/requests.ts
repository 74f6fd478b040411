import { GoldtraceError } from '../errors.ts';
import type { Side } from './answer.ts';
import { nameCode } from './commit.ts';
import type { Generators } from './loop.ts';
import type {
  BaselineOptions,
  CodeIdentity,
  EvaluateOptions,
  Generate,
  ReleaseCheckOptions,
  RunOptions,
} from './types.ts';

/** How many inputs the server keeps on offer, unless it is told otherwise. */
const OFFERED_INPUTS = 64;

/** What to ask of the server, and the functions that answer its inputs. */
export interface Plan {
  body: object;
  generators: Generators;
}

type AnyTarget = CodeIdentity & { prompt?: string; version?: string; endpoint?: string; generate?: Generate<never> };

function invalid(message: string): never {
  throw new GoldtraceError('invalid_config', message);
}

function countKinds(side: Side, { prompt, endpoint, generate }: AnyTarget): number {
  if (generate !== undefined && typeof generate !== 'function') invalid('generate must be a function.');
  const kinds = [prompt, endpoint, generate].filter((given) => given !== undefined).length;
  if (kinds > 1 || (kinds === 0 && side === 'candidate'))
    invalid('A target has exactly one of generate, endpoint, and prompt with its version.');
  return kinds;
}

async function specOf(side: Side, target: AnyTarget, { ignorePaths = [] }: RunOptions): Promise<object> {
  const { prompt, version, endpoint, fingerprint, commit: given } = target;
  countKinds(side, target);
  if (prompt !== undefined) return { kind: 'prompt', prompt, version };
  // This folder says nothing of a baseline, or of an endpoint whose commit is known.
  const isElsewhere = side === 'baseline' || (endpoint !== undefined && given);
  const commit = isElsewhere ? given : await nameCode(given, ignorePaths);
  return { kind: endpoint === undefined ? 'process' : 'endpoint', endpoint, commit, fingerprint };
}

function planOf(options: RunOptions, called: Partial<Record<Side, AnyTarget>>, fields: object): Plan {
  const { dataset, repeats, concurrency, drawsPerMinute, maxCostUsd, stream } = options;
  if (concurrency !== undefined && !(Number.isInteger(concurrency) && concurrency >= 1))
    invalid('concurrency must be a whole number of at least 1.');
  const targets = Object.entries(called);
  const own = targets.flatMap(([side, { generate }]) => (generate ? [[side, generate]] : []));
  // The server's limit covers grading too, so it would keep this process waiting for the judge.
  const isLimitedHere = own.length === targets.length && (concurrency ?? 0) <= OFFERED_INPUTS;
  return {
    body: {
      ...{ dataset, repeats, drawsPerMinute, maxCostUsd, stream, ...fields },
      concurrency: isLimitedHere ? undefined : concurrency,
    },
    generators: Object.fromEntries(own) as Generators,
  };
}

export async function planRun(options: EvaluateOptions<never>): Promise<Plan> {
  const { tags, sample, sampleSeed, series, cache } = options;
  const target = await specOf('candidate', options, options);
  return planOf(options, { candidate: options }, { target, tags, sample, sampleSeed, series, cache });
}

export async function planRecording(options: BaselineOptions<never>): Promise<Plan> {
  const target = await specOf('candidate', options, options);
  return planOf(options, { candidate: options }, { target, refresh: options.refresh });
}

export async function planReleaseCheck(options: ReleaseCheckOptions<never>): Promise<Plan> {
  const { candidate = {}, baseline, rule, limits } = options;
  const canCallBaseline = baseline && countKinds('baseline', baseline) > 0;
  const mode = options.mode ?? (canCallBaseline ? 'live' : 'stored');
  if (mode === 'live' && !canCallBaseline) invalid('A live check needs a baseline that can be called.');
  return planOf(options, mode === 'live' ? { candidate, baseline } : { candidate }, {
    candidate: await specOf('candidate', candidate, options),
    baseline: baseline && (await specOf('baseline', baseline, options)),
    ...{ mode, rule, limits },
  });
}
