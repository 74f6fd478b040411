import type { Checker } from './checks.ts';
import type { Judge, Question } from './judge.ts';
import type { CheckResult, Expectations } from './schemas.ts';
import { type Answer, type Attempt, type Case, NotCompleted } from './types.ts';

/** The judge that grades every case's one-off rubric. */
export const RUBRIC = 'rubric';

export interface VersionedJudge {
  version: number;
  /** Null for the judge of rubrics. */
  criterion: string | null;
  judge: Judge;
}

export interface Grader {
  check: Checker;
  judges: ReadonlyMap<string, VersionedJudge>;
}

export const judgesOf = ({ rubric, judges = [] }: Expectations): string[] => [
  ...new Set([...(rubric ? [RUBRIC] : []), ...judges]),
];
export const checkNameOf = (judge: string): string => (judge === RUBRIC ? RUBRIC : `judge:${judge}`);

/** What a judge, or a person in its place, is shown of a case's answer. */
export function materialOf(
  { input, variables }: Pick<Case, 'input' | 'variables'>,
  { output, context }: Pick<Answer, 'output' | 'context'>,
): Omit<Question, 'criterion'> {
  return { input: variables ? { input, variables } : input, ...(context && { context }), output };
}

export function requireJudges({ judges }: Grader, expect: Expectations): void {
  if (judgesOf(expect).some((name) => !judges.has(name)))
    throw new NotCompleted('not_configured', 'The case needs a judge that is not set up.');
}

/**
 * Adds one check for each judge, at one call each. `checks` grows as they answer, and a judge
 * that is in `known` is not asked again.
 */
export async function addJudgements(
  checks: CheckResult[],
  { judges }: Pick<Grader, 'judges'>,
  {
    expect,
    material,
    known = [],
  }: { expect: Expectations; material: Omit<Question, 'criterion'>; known?: readonly CheckResult[] },
  attempt: Attempt,
): Promise<void> {
  for (const name of judgesOf(expect)) {
    const { version, criterion, judge } = judges.get(name) as VersionedJudge;
    const earlier = known.find((check) => check.judge?.name === name && check.judge.version === version);
    if (earlier) checks.push(earlier);
    else {
      const { verdict, reasoning, model, probability } = await judge(
        { criterion: criterion ?? expect.rubric ?? '', ...material },
        attempt,
      );
      checks.push({
        name: checkNameOf(name),
        passed: verdict,
        detail: reasoning,
        judge: { name, version, model, probability },
      });
    }
  }
}
