import { type Drawer, type EarlierDraw, Runner } from '../../engine/runner.ts';
import type { Outcome } from '../../engine/schemas.ts';
import { isFailure, verdictOf } from '../aggregate.ts';
import type { Results } from '../store/results.ts';
import type { Cell, GateCheck } from '../store/schemas.ts';
import { type Slot, slotsOf, takeCell } from './cell.ts';
import { isOverBudget } from './grader.ts';
import type { Plan } from './plan.ts';
import { cellScreen } from './privacy.ts';
import type { Recorder } from './recorder.ts';

interface Drawn {
  outcome: Outcome;
  costUsd: null;
  /** A draw that is still owed has none. */
  cell?: Cell;
}

export interface MatrixOptions {
  runId: string;
  signal: AbortSignal;
  earlier: EarlierDraw[];
  failFast: boolean;
  /** To be compared by the adaptive gate. */
  baseline: Results | null;
  onCell(cell: Cell): void;
}

export interface MatrixEnding {
  stoppedBy?: 'failure' | 'cap';
  adaptive?: GateCheck;
}

const OWED: Drawn = { outcome: 'not_completed', costUsd: null };

/** Takes every cell that the run lacks, and then the further draws that the gate asks for. */
export async function runMatrix(plan: Plan, recorder: Recorder, options: MatrixOptions): Promise<MatrixEnding> {
  const { runId, signal, earlier, failFast, baseline, onCell } = options;
  const screen = cellScreen(plan.suite, plan.conceal);
  const ending: MatrixEnding = {};

  const drawer: Drawer<Slot, Drawn> = {
    untried: () => OWED,
    async take(slot, key, start) {
      if (ending.stoppedBy) return { draw: OWED };
      try {
        const cell = screen(await takeCell(plan, slot, key, start));
        if (failFast && isFailure(cell)) ending.stoppedBy ??= 'failure';
        return { draw: { outcome: verdictOf(cell).passed ? 'passed' : 'failed', costUsd: null, cell } };
      } catch (error) {
        if (!isOverBudget(error)) throw error;
        ending.stoppedBy = 'cap';
        return { draw: OWED };
      }
    },
  };
  const runner = new Runner<Slot, Drawn>({
    ...{ runId, signal, earlier, drawer, prices: [], concurrency: plan.settings.concurrency },
    async save(_slot, _key, { cell }) {
      if (!cell) return;
      recorder.record(cell);
      onCell(cell);
    },
  });

  const kept: Slot[] = [];
  async function* slots(): AsyncGenerator<Slot> {
    for await (const testCase of plan.cases.read()) {
      if (ending.stoppedBy) return;
      const own = slotsOf(plan, testCase);
      if (baseline) kept.push(...own);
      yield* own;
    }
  }
  await runner.stream(slots(), { count: plan.suite.repeats, remember: baseline !== null });
  if (!baseline) return ending;
  if (ending.stoppedBy)
    return { ...ending, adaptive: { name: 'baseline', passed: false, detail: 'incomplete: not every case ran' } };
  const { adaptiveCheck } = await import('./adaptive-gate.ts');
  const adaptive = await adaptiveCheck(plan, runner, kept, baseline, () => recorder.ungraded);
  return { ...ending, adaptive };
}
