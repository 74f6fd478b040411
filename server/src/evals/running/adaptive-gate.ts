import { runGate } from '../../engine/gate.ts';
import type { Sampler } from '../../engine/runner.ts';
import { percent, plural } from '../../lib/text.ts';
import { weightedMean } from '../../stats/interval.ts';
import { caseKey, type Results } from '../store/results.ts';
import type { GateCheck } from '../store/schemas.ts';
import type { Slot } from './cell.ts';
import type { Plan } from './plan.ts';
import { shownId } from './privacy.ts';

const NAMED = 5;

const INCOMPLETE = {
  no_held_out_case: 'the baseline has no complete result for any of these variants, models and cases',
  baseline_passes_nothing: 'the baseline passes no case, so nothing could have regressed',
  draws_not_completed: 'the run ended before the gate had all its draws',
};

/**
 * The release gate, over all groups at once so that its promise of false blocks holds for the run.
 * `lackingGrade` counts the draws so far that errored or were skipped.
 */
export async function adaptiveCheck(
  { suite }: Plan,
  sampler: Sampler<Slot>,
  slots: Slot[],
  baseline: Results,
  lackingGrade: () => number,
): Promise<GateCheck> {
  const check = (passed: boolean, detail: string): GateCheck => ({ name: 'baseline', passed, detail });
  const unrunnable = slots.filter(({ testCase }) => testCase.skipped !== undefined).length * suite.repeats;
  const ungraded = (): number => lackingGrade() - unrunnable;
  const outage = (): GateCheck =>
    check(false, `incomplete: ${plural(ungraded(), 'draw')} could not be answered or graded`);
  if (ungraded()) return outage();

  const draws = baseline.repeats ?? 1;
  const recorded = new Map(
    baseline.cases.filter((one) => one.draws === draws && !one.errors).map((one) => [caseKey(one), one.passes]),
  );
  const cases = slots
    .filter(({ id, testCase }) => recorded.has(id) && testCase.skipped === undefined)
    .map((slot) => ({ ...slot, weight: slot.testCase.weight ?? 1, heldOut: true }));
  const passes = new Map(cases.map((slot) => [slot, recorded.get(slot.id) ?? 0]));
  const result = await runGate<(typeof cases)[number]>(sampler, cases, {
    repeats: suite.repeats,
    stored: { draws, passes },
  });
  if (result.verdict === 'incomplete') return check(false, `incomplete: ${INCOMPLETE[result.cause]}`);
  if (ungraded()) return outage();

  const { verdict, firstRun, lastLook, broken, unconfirmed } = result;
  const rate = (side: 'candidate' | 'baseline'): string => {
    const shares = [...firstRun.values()].map((one) => ({
      value: one[side] / one[`${side}Draws`],
      weight: one.weight,
    }));
    return percent(weightedMean(shares));
  };
  const naming = (label: string, found: Slot[]): string | false => {
    const names = found
      .slice(0, NAMED)
      .map(({ variant, model, testCase }) => `${variant.name} × ${model.spec.id} × ${shownId(suite, testCase.id)}`);
    return (
      found.length > 0 &&
      `${label}: ${names.join(', ')}${found.length > NAMED ? ` and ${found.length - NAMED} more` : ''}`
    );
  };
  const findings = [
    `pass rate ${rate('candidate')} vs baseline ${rate('baseline')} on ${plural(cases.length, 'shared case')}`,
    lastLook.finding === 'block'
      ? `the fall is beyond chance (p = ${lastLook.pValue.toPrecision(2)})`
      : 'no fall beyond chance',
    naming('broken', broken),
    naming('always failed, but the baseline has too few repeats to prove it', unconfirmed),
  ];
  return check(verdict === 'pass', findings.filter(Boolean).join('; '));
}
