import { chatJudge } from '../../engine/judge.ts';
import {
  createScorer,
  modelOf,
  type Score,
  type Scorer,
  type ScorerContext,
  ScorerError,
} from '../../engine/scorers/index.ts';
import type { Checker } from '../../engine/checks.ts';
import { type Attempt, NotCompleted } from '../../engine/types.ts';
import type { Criterion } from '../../formats/evals/schema.ts';
import type { Suite, SuiteCase } from '../../formats/evals/suite.ts';
import { AppError } from '../../lib/errors.ts';
import type { Cell, CriterionScore } from '../store/schemas.ts';
import { asProbabilityJudge, asProvider } from './judging.ts';
import type { Calling, Model, Reply } from './model.ts';
import type { Completion } from './providers/types.ts';
import { partsOf } from './render.ts';

export const isOverBudget = (error: unknown): error is NotCompleted =>
  error instanceof NotCompleted && error.reason === 'budget';

/** The suite's criteria and the case's own. A judge that the case names is one too. */
export function criteriaOf(
  suite: Suite,
  { scorecard = [], expect }: Pick<SuiteCase, 'scorecard' | 'expect'>,
): Criterion[] {
  const named = (expect?.judges ?? []).map((judge): Criterion => ({
    criterion: `expect.judges.${judge}`,
    weight: 1,
    scorer: { type: 'llm-judge', judge, scale: 1, pass_at: 0.5 },
  }));
  return [...suite.scorecard, ...scorecard, ...named];
}

/** The id of the model for each judge call that grading a case makes. */
export function judgeCallsOf(suite: Suite, testCase: Pick<SuiteCase, 'scorecard' | 'expect'>): string[] {
  const calls = criteriaOf(suite, testCase).flatMap(({ scorer }) => {
    const model = scorer.type === 'llm-judge' ? suite.judges[scorer.judge]?.model : modelOf(scorer);
    return scorer.type === 'pairwise' ? [model, model] : [model];
  });
  return [...calls, testCase.expect?.rubric && suite.rubric_model].filter((model) => typeof model === 'string');
}

export class Grader {
  readonly #suite: Suite;
  readonly #context: ScorerContext;
  readonly #scorers = new Map<string, Promise<Scorer>>();
  /** What judges replied for the criterion that is being graded, by the calls of the cell's attempt. */
  readonly #replies = new WeakMap<Attempt['calls'], Reply[]>();
  #checker: Promise<Checker> | undefined;
  #rubricJudge: ReturnType<typeof chatJudge> | undefined;

  constructor(suite: Suite, modelOfId: (id: string) => Model, calling: Calling) {
    const judges = Object.entries(suite.judges).map(([name, { model, rubric }]) => {
      const messages = rubric.map((message) => ({
        role: message.role,
        texts: partsOf(message).map(([, text]) => text),
      }));
      return [name, { model, rubric: messages }] as const;
    });
    this.#suite = suite;
    this.#context = {
      baseDir: suite.directory,
      judges: Object.fromEntries(judges),
      provider: (id) => asProvider(modelOfId(id), calling, ({ calls }, reply) => this.#replies.get(calls)?.push(reply)),
      probabilityJudge: (id) => asProbabilityJudge(modelOfId(id), calling),
      loadFunction: calling.bridges.loadFunction,
    };
  }

  /** Throws what is wrong with these criteria, before anything is paid for. */
  async prepare(criteria: Criterion[]): Promise<void> {
    for (const criterion of criteria) {
      await this.#scorerOf(criterion).catch((error: unknown) => {
        throw error instanceof AppError
          ? new AppError(error.code, `Criterion "${criterion.criterion}": ${error.message}`)
          : error;
      });
    }
  }

  async grade(testCase: SuiteCase, answer: Completion, attempt: Attempt): Promise<Cell['scores']> {
    const scores: [string, CriterionScore][] = [];
    for (const criterion of criteriaOf(this.#suite, testCase)) {
      const scorer = await this.#scorerOf(criterion);
      const grade = (): Promise<Score> => scorer(answer.text, testCase, attempt);
      scores.push([criterion.criterion, await this.#entryOf(criterion.weight, attempt, grade)]);
    }
    if (testCase.expect) scores.push(...(await this.#checkExpectations(testCase, answer, attempt)));
    return Object.fromEntries(scores);
  }

  /** A scorer that cannot grade fails its own criterion, and the others still run. */
  async #entryOf(weight: number, { calls }: Attempt, grade: () => Promise<Score>): Promise<CriterionScore> {
    const replies: Reply[] = [];
    this.#replies.set(calls, replies);
    try {
      return { weight, ...(await grade()) };
    } catch (error) {
      if (isOverBudget(error) || !(error instanceof ScorerError || error instanceof NotCompleted)) throw error;
      // From the cache, one reply that could not be read would fail this case in every later run.
      for (const reply of replies) reply.forget?.();
      return { weight, score: 0, passed: false, error: error.message };
    }
  }

  async #checkExpectations(
    { expect = {}, input, vars, checking = { outputSchema: null, textField: null } }: SuiteCase,
    { text: output, retrieved_ids: retrievedIds }: Completion,
    attempt: Attempt,
  ): Promise<[string, CriterionScore][]> {
    // It brings a schema validator, which is slow to load.
    this.#checker ??= import('../../engine/checks.ts').then(({ createChecker }) => createChecker(checking));
    const { checks, wellFormed } = (await this.#checker)({ output, retrievedIds }, expect);
    const scores = checks.map(({ name, passed, detail }): [string, CriterionScore] => [
      `expect.${name}`,
      { weight: 1, score: Number(passed), passed, detail },
    ]);
    const [criterion, model] = [expect.rubric, this.#suite.rubric_model];
    if (!criterion || !model || !wellFormed) return scores;
    const judge = (this.#rubricJudge ??= chatJudge(this.#context.provider(model), { model }));
    const judged = await this.#entryOf(1, attempt, async () => {
      const { verdict, reasoning } = await judge(
        { criterion, input: input === undefined ? vars : { input, variables: vars }, output },
        attempt,
      );
      return { score: Number(verdict), passed: verdict, detail: reasoning };
    });
    return [...scores, ['expect.rubric', judged]];
  }

  #scorerOf({ scorer: spec }: Criterion): Promise<Scorer> {
    const key = JSON.stringify(spec);
    const scorer = this.#scorers.get(key) ?? createScorer(spec, this.#context);
    this.#scorers.set(key, scorer);
    return scorer;
  }
}
