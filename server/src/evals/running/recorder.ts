import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { messageOf } from '../../lib/errors.ts';
import { Aggregator } from '../aggregate.ts';
import type { Progress } from '../reports/progress.ts';
import type { RunWriter } from '../store/runs.ts';
import type { Cell, Run } from '../store/schemas.ts';
import type { Plan } from './plan.ts';

const staleWarning = (model: string): string =>
  `Answers of "${model}" came from the cache, which sees no change in the data or packages that its code reads. ` +
  'List those in its depends_on ([] if there are none), or run with --no-cache.';

/** Stores a run's cells, and keeps only sums of them. */
export class Recorder {
  /** Cells with at least one criterion that was graded. */
  graded = 0;
  /** Cells that lack an answer or a grade. */
  ungraded = 0;
  readonly #plan: Plan;
  readonly #writer: RunWriter;
  readonly #aggregator = new Aggregator();
  readonly #archived = new Set<string>();
  /** Models that are the user's own code, and do not say what else it reads. */
  readonly #mayBeStale: Set<string>;

  constructor(plan: Plan, writer: RunWriter) {
    this.#plan = plan;
    this.#writer = writer;
    const undeclared = plan.suite.models.filter(({ command, file, depends_on }) => (command ?? file) && !depends_on);
    this.#mayBeStale = new Set(undeclared.map(({ id }) => id));
  }

  /** For a cell that is already stored. */
  count(cell: Cell): void {
    const criteria = Object.values(cell.scores);
    this.#aggregator.add(cell);
    if (criteria.some(({ error }) => error == null)) this.graded++;
    if (cell.error !== null || cell.skipped !== undefined || criteria.some(({ error }) => error != null))
      this.ungraded++;
  }

  /** The cap is for the whole run, so what it spent before it was resumed counts. */
  carryOver({ totals }: Run): void {
    const { judge_cost_usd: judgeCostUsd = 0, judge_calls: judgeCalls = 0, cost_usd = 0 } = totals ?? {};
    const spentUsd = Math.max(cost_usd, this.#aggregator.totals.cost_usd + judgeCostUsd);
    Object.assign(this.#plan.ledger, { judgeCostUsd, judgeCalls, spentUsd });
  }

  record(cell: Cell): void {
    this.#writer.append(cell);
    this.count(cell);
    if (cell.cached && this.#mayBeStale.has(cell.model)) this.#plan.warnings.add(staleWarning(cell.model));
    for (const part of cell.messages.flatMap(({ parts }) => parts)) {
      if (part.type === 'text' || !part.source || this.#archived.has(part.sha256)) continue;
      this.#archived.add(part.sha256);
      try {
        this.#writer.keepArtifact(part.sha256, extname(part.source), readFileSync(part.source));
      } catch (error) {
        this.#plan.warnings.add(`An attachment could not be kept with the run: ${messageOf(error)}`);
      }
    }
  }

  get progress(): Progress {
    const { cases, variants, models, suite, ledger } = this.#plan;
    const { total: done, failed: errors, cached } = this.#aggregator.counts;
    const total = cases.count === null ? null : cases.count * variants.length * models.length * suite.repeats;
    return { done, total, errors, cached, costUsd: ledger.spentUsd || (ledger.unpricedCalls ? null : 0) };
  }

  /** The cost is the ledger's, since an answer whose judging the cap prevented was paid for and has no cell. */
  get result(): Aggregator['result'] & Pick<Run, 'ungraded'> {
    const { spentUsd, judgeCostUsd, judgeCalls } = this.#plan.ledger;
    const { totals, ...rest } = this.#aggregator.result;
    const [cost_usd = 0, judge_cost_usd = 0] = [spentUsd, judgeCostUsd].map((usd) => Number(usd.toFixed(8)));
    return {
      ...rest,
      ungraded: this.graded ? undefined : true,
      totals: { ...totals, cost_usd, judge_cost_usd, judge_calls: judgeCalls },
    };
  }
}
