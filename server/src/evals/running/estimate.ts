import type { SuiteCase, SuiteModel } from '../../formats/evals/suite.ts';
import { numberOf } from '../../formats/python/values.ts';
import type { StoredMessage } from '../store/schemas.ts';
import { judgeCallsOf } from './grader.ts';
import type { Plan } from './plan.ts';
import { nameOf, pricerOf } from './providers/endpoints.ts';
import { roughTokens } from './providers/mock.ts';
import { textOf } from './providers/types.ts';

const ASSUMED_OUTPUT_TOKENS = 500;

export interface Estimate {
  judge_calls: number;
  /** Of the models with a known price, with nothing cached. Null if none has one. */
  cost_usd: number | null;
  unpriced_models: string[];
}

const outputTokensOf = ({ params }: SuiteModel): number =>
  numberOf(params.max_tokens ?? params.max_completion_tokens) ?? ASSUMED_OUTPUT_TOKENS;

/** Counts a token for each four characters sent, and takes every answer to be as long as it may be. */
export class Estimator {
  readonly #plan: Plan;
  readonly #usage = new Map<SuiteModel, { calls: number; inputTokens: number }>();
  readonly #rubricTokens = new Map<string, number>();
  #judgeCalls = 0;

  constructor(plan: Plan) {
    this.#plan = plan;
    for (const { model, rubric } of Object.values(plan.suite.judges))
      this.#rubricTokens.set(model, Math.max(this.#rubricTokens.get(model) ?? 0, roughTokens(JSON.stringify(rubric))));
  }

  add(model: SuiteModel, testCase: SuiteCase, messages: StoredMessage[]): void {
    const { suite } = this.#plan;
    const promptTokens = roughTokens(messages.map(textOf).join(''));
    this.#call(model, promptTokens);
    for (const id of judgeCallsOf(suite, testCase)) {
      const judge = suite.models.find((one) => one.id === id) as SuiteModel;
      this.#call(judge, (this.#rubricTokens.get(id) ?? promptTokens) + outputTokensOf(model));
      this.#judgeCalls++;
    }
  }

  /** `times` is how often what was added is called. */
  async total(times: number): Promise<Estimate> {
    const estimate: Estimate = {
      judge_calls: Math.round(this.#judgeCalls * times),
      cost_usd: null,
      unpriced_models: [],
    };
    for (const [model, { calls, inputTokens }] of this.#usage) {
      // One call of the mean size, since a price may depend on a prompt's length.
      const bill = {
        model: nameOf(model),
        inputTokens: Math.round(inputTokens / calls),
        outputTokens: outputTokensOf(model),
      };
      const each =
        model.provider === 'mock' ? Number(model.params.cost) || 0 : (await pricerOf(model, this.#plan.env))(bill);
      if (each === null) estimate.unpriced_models.push(model.id);
      else estimate.cost_usd = Number(((estimate.cost_usd ?? 0) + each * calls * times).toFixed(8));
    }
    return estimate;
  }

  #call(model: SuiteModel, inputTokens: number): void {
    const usage = this.#usage.get(model) ?? { calls: 0, inputTokens: 0 };
    this.#usage.set(model, { calls: usage.calls + 1, inputTokens: usage.inputTokens + inputTokens });
  }
}
