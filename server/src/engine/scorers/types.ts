import type { Json, JsonObject } from '../../lib/json.ts';
import type { Judge } from '../judge.ts';
import type { Provider } from '../provider.ts';
import type { Attempt } from '../types.ts';

/** A case as scorers see it, the user's own functions too. Null stands for absent. */
export interface ScoredCase {
  id: string;
  vars: JsonObject;
  /** Absolute paths. */
  files: Record<string, string>;
  expected: Json;
  human_label: Json;
  input?: Json;
}

export interface Score {
  /** From 0 to 1. */
  score: number;
  passed: boolean;
  detail?: string;
}

/** Throws a ScorerError when it cannot grade, and lets through the NotCompleted of a judge's call. */
export type Scorer = (output: string, testCase: ScoredCase, attempt: Attempt) => Promise<Score>;

/** Fails one criterion of one cell. The message may quote the case. */
export class ScorerError extends Error {
  override readonly name = 'ScorerError';
}

/** A function of the user's. It rejects with an error that says what went wrong in it. */
export type UserFunction = (given: Json[], signal: AbortSignal) => Promise<Json>;

export interface RubricMessage {
  role: string;
  /** Templates, each rendered by itself. */
  texts: string[];
}

export interface ScorerContext {
  /** Where relative paths start. */
  baseDir: string;
  /** The file's named judges. `model` is an id. */
  judges: Record<string, { model: string; rubric: RubricMessage[] }>;
  /** Calls the model of this id, with its own name and params, and within the run's cache and limits. */
  provider(modelId: string): Provider;
  /** The engine's probability judge on the model of this id. */
  probabilityJudge(modelId: string): Judge;
  /** Throws an AppError when the file or the function is not there. */
  loadFunction(language: 'python' | 'javascript', path: string, name: string): Promise<UserFunction>;
}

export const passOrFail = (passed: boolean, whyNot: string): Score =>
  passed ? { score: 1, passed } : { score: 0, passed, detail: whyNot };
