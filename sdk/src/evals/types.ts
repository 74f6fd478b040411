import type { ModelCall } from '../tracing/meter.ts';

/** What `generate` is told besides the input. It never learns which case it is, or what is expected. */
export interface DrawContext {
  /** The case's variables, over the dataset's defaults. */
  variables: Record<string, unknown>;
  /** Hand it to any other service that sees the input, so that its traces stay with the draw too. */
  traceparent: string;
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
}

/** An answer with more to say than its text. */
export interface Answer {
  /** Text or any JSON. */
  output: unknown;
  /** The documents that were retrieved, as texts or objects. Judges see them. */
  context?: readonly unknown[] | undefined;
  /** Defaults to the `id` of each document in `context`. */
  retrievedIds?: readonly (string | number)[] | undefined;
  /** Defaults to the traced model calls. The four fields below take the place of what these say. */
  calls?: readonly ModelCall[] | undefined;
  model?: string | undefined;
  inputTokens?: number | undefined;
  outputTokens?: number | undefined;
  costUsd?: number | undefined;
  /** Defaults to the time that `generate` took. */
  latencyMs?: number | undefined;
  timeToFirstTokenMs?: number | undefined;
}

/** Your app's answer to one input. A whole number too large for a double arrives as a `BigInt`. */
export type Generate<Input = unknown> = (input: Input, draw: DrawContext) => string | Answer | Promise<string | Answer>;

/** What tells one release of your code from another. */
export interface CodeIdentity {
  /** Defaults to that of the working tree or of the CI job, except for a baseline. */
  commit?: string | undefined;
  /** Of whatever else the answers depend on, such as a search index. */
  fingerprint?: string | undefined;
}

/** What produces the answers. `version` may be a label, and `endpoint` is one that the server knows by name. */
export type Target<Input = unknown> =
  | { prompt: string; version: string }
  | ({ endpoint: string } & CodeIdentity)
  | ({ generate: Generate<Input> } & CodeIdentity);

export type RunStatus = 'queued' | 'running' | 'complete' | 'incomplete' | 'failed' | 'cancelled';

/** What every report has. Reports are the server's replies, which hold more than these types name. */
export interface Report {
  id: string;
  status: RunStatus;
  error: string | null;
  plannedDraws: number;
  completed: number;
  notCompleted: number;
  costUsd: number | null;
}

/** How well one of a run's judges agrees with people. */
export interface JudgeTrust {
  name: string;
  version: number;
  calibrated: boolean;
  kappa: number | null;
  summary: string;
}

/** The reply of `GET /api/runs/:id`. */
export interface RunReport extends Report {
  passRate: number | null;
  passRateInterval: [number, number] | null;
  passRateByCase: Record<string, number>;
  flakyCaseIds: string[];
  failuresByCheck: Record<string, number>;
  judges: JudgeTrust[];
  /** The pass rate corrected for the judges' errors. It is null until people have labelled some outputs. */
  correction: { passRate: number | null; passRateInterval: [number, number] | null; labelsNeeded: number } | null;
  rerunId: string | null;
  /** Set when this run fell below the previous one of its series, and was run again. */
  rerun?: RunReport;
}

/** The reply of `GET /api/baselines/:id`. */
export interface BaselineReport extends Report {
  /** It had been asked for before, so the draws that it had were not taken again. */
  reused: boolean;
  /** It was even complete by then, so nothing was run. */
  wasStored: boolean;
}

/** The reply of `GET /api/release-checks/:id`. Release only on the verdict `pass`. */
export interface ReleaseReport extends BaselineReport {
  verdict: 'pass' | 'block' | 'incomplete' | null;
  summary: string | null;
  judges: JudgeTrust[];
}

/** What a run would take. A cost is `null` when nothing that it calls has a price. */
export interface Estimate {
  cases: number;
  draws: number;
  costUsd: number | null;
  worstCostUsd: number | null;
  unpriced: string[];
  missingVariables: { name: string; cases: number | null }[];
  budgetLeftUsd: number | null;
  /** This very check has its verdict already, so nothing would be run. */
  stored: boolean;
}

/** What a run, a release check and a recording have in common. */
export interface RunOptions {
  dataset: string;
  /** Draws of each case. Default 3. */
  repeats?: number | undefined;
  /** Answers under way at once. Default 8 for `generate`. */
  concurrency?: number | undefined;
  drawsPerMinute?: number | undefined;
  maxCostUsd?: number | undefined;
  /** Has a prompt version's answers streamed, which gives their time to first token. */
  stream?: boolean | undefined;
  /** A `generate` that takes longer has failed. Default 300,000. */
  answerTimeoutMs?: number | undefined;
  /** How long the server may be away before the call throws. Default 120,000. */
  outageTimeoutMs?: number | undefined;
  /** Files that do not count as uncommitted changes, such as your reports. */
  ignorePaths?: readonly string[] | undefined;
  /** Cancels the run, and the call then throws the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Called once the server has named the run. */
  onStart?: ((run: { id: string; reused: boolean }) => void) | undefined;
}

/** Options of `evaluate()`. */
export type EvaluateOptions<Input = unknown> = RunOptions &
  Target<Input> & {
    /** Only cases with one of these tags. */
    tags?: readonly string[] | undefined;
    /** Only this many cases. One seed always chooses the same. */
    sample?: number | undefined;
    sampleSeed?: number | undefined;
    /** A run that scores 5 points below the previous one of its series is run again, and may raise an alert. */
    series?: string | undefined;
    /** Reuses the answers of earlier runs of the same prompt version. */
    cache?: boolean | undefined;
  };

/** Options of `releaseCheck()`. */
export interface ReleaseCheckOptions<Input = unknown> extends RunOptions {
  candidate: Target<Input>;
  /** Without one, the dataset's latest recording counts. A commit alone names the recording of that commit. */
  baseline?: Target<Input> | CodeIdentity | undefined;
  /** Defaults to `live` if the baseline can be called, and otherwise to `stored`. */
  mode?: 'live' | 'stored' | undefined;
  rule?: 'adaptive' | 'threshold' | undefined;
  limits?: Partial<Record<'minPassRate' | 'maxCostPerAnswerUsd' | 'maxP95LatencyMs', number | undefined>> | undefined;
}

/** Options of `recordBaseline()`. */
export type BaselineOptions<Input = unknown> = RunOptions &
  Target<Input> & {
    /** Records it anew, as is needed once the provider's model has changed. */
    refresh?: boolean | undefined;
  };
