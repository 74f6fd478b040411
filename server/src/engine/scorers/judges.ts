import { findJson } from '../../formats/python/json.ts';
import { compileTemplate, TemplateError } from '../../formats/python/template.ts';
import { numberOf, pythonRepr, pythonStr } from '../../formats/python/values.ts';
import { AppError } from '../../lib/errors.ts';
import { isJsonObject, type JsonObject } from '../../lib/json.ts';
import { truncate } from '../../lib/text.ts';
import { materialOf } from '../grading.ts';
import { chatJudge, pairJudge, type Question } from '../judge.ts';
import type { SpecOf } from './schemas.ts';
import { referenceOf } from './text.ts';
import {
  type RubricMessage,
  type Score,
  type ScoredCase,
  type Scorer,
  type ScorerContext,
  ScorerError,
} from './types.ts';

function compileRubric(name: string, rubric: RubricMessage[]): (variables: JsonObject) => JsonObject[] {
  function explaining<Result>(work: () => Result, asError: (message: string) => Error): Result {
    try {
      return work();
    } catch (error) {
      throw error instanceof TemplateError ? asError(`The rubric of the judge "${name}": ${error.message}.`) : error;
    }
  }
  const messages = explaining(
    () => rubric.map(({ role, texts }) => ({ role, templates: texts.map((text) => compileTemplate(text)) })),
    (message) => new AppError('invalid_input', message),
  );
  return (variables) =>
    explaining(
      () =>
        messages.map(({ role, templates }) => ({ role, content: templates.map((fill) => fill(variables)).join('') })),
      (message) => new ScorerError(message),
    );
}

function readGrade(reply: string, { judge, scale, pass_at }: SpecOf<'llm-judge'>): Score {
  const found = findJson(reply);
  const grade = found.problem === undefined && isJsonObject(found.value) ? found.value : {};
  const points = numberOf(grade.score) ?? NaN;
  if (!Number.isFinite(points))
    throw new ScorerError(
      `The judge "${judge}" must reply with JSON that has a number as score. It said: ${pythonRepr(truncate(reply, 120))}`,
    );
  const score = Math.max(0, Math.min(1, points / scale));
  const passed = typeof grade.passed === 'boolean' ? grade.passed : score >= pass_at;
  return grade.rationale == null ? { score, passed } : { score, passed, detail: pythonStr(grade.rationale) };
}

/** The rendered rubric is the whole request. */
export function rubricScorer(spec: SpecOf<'llm-judge'>, context: ScorerContext): Scorer {
  const judge = Object.hasOwn(context.judges, spec.judge) ? context.judges[spec.judge] : undefined;
  if (!judge) throw new AppError('invalid_input', `There is no judge "${spec.judge}" under judges.`);
  const render = compileRubric(spec.judge, judge.rubric);
  const provider = context.provider(judge.model);
  return async (output, { expected, vars }, attempt) => {
    const reply = await provider({ model: judge.model, messages: render({ output, expected, vars }) }, attempt);
    return readGrade(reply.output, spec);
  };
}

function questionOf(criterion: string, { input, vars }: ScoredCase, output: string): Question {
  const variables = input !== undefined && Object.keys(vars).length ? vars : null;
  return { criterion, ...materialOf({ input: input ?? vars, variables }, { output }) };
}

export function passFailScorer({ model, criterion }: SpecOf<'pass-fail'>, context: ScorerContext): Scorer {
  const judge = chatJudge(context.provider(model), { model });
  return async (output, testCase, attempt) => {
    const { verdict, reasoning } = await judge(questionOf(criterion, testCase, output), attempt);
    return { score: Number(verdict), passed: verdict, detail: reasoning };
  };
}

export function probabilityScorer(
  { model, criterion, pass_at }: SpecOf<'probability'>,
  context: ScorerContext,
): Scorer {
  const judge = context.probabilityJudge(model);
  return async (output, testCase, attempt) => {
    const { probability: score = 0, reasoning } = await judge(questionOf(criterion, testCase, output), attempt);
    return { score, passed: score >= pass_at, detail: reasoning };
  };
}

/** Asks in both orders, since judges favour a position. A win counts only if both agree on it. */
export function pairwiseScorer(spec: SpecOf<'pairwise'>, context: ScorerContext): Scorer {
  const { model, criterion, pass_at } = spec;
  const judge = pairJudge(context.provider(model), { model });
  return async (output, testCase, attempt) => {
    const [own, reference] = [{ output }, { output: referenceOf(spec, testCase) }];
    const question = { criterion, input: questionOf(criterion, testCase, output).input };
    const first = await judge({ ...question, A: own, B: reference }, attempt);
    const second = await judge({ ...question, A: reference, B: own }, attempt);
    const verdicts = `${first.verdict} ${second.verdict}`;
    const [score, ending] =
      verdicts === 'a b' ? [1, 'Better than'] : verdicts === 'b a' ? [0, 'Worse than'] : [0.5, 'Tied with'];
    return {
      score,
      passed: score >= pass_at,
      detail: `${ending} the reference. With the output as A: ${first.reasoning}`,
    };
  };
}
