import { createQuery, type CreateQueryResult } from '@tanstack/svelte-query';
import { formatTime } from '../../lib/format.ts';
import { titleOf } from '../../runs/targets.ts';
import type { TargetSpec } from '../../runs/types.ts';
import type { Option } from '../../ui/types.ts';
import { type BaselineSummary, releaseQueries } from '../api.ts';

/** The user's code is the same release whichever way it was reached. */
const keyOf = (target: TargetSpec): string =>
  JSON.stringify('commit' in target ? [target.commit, target.fingerprint] : target);

/** One of a dataset's recorded baselines, by default the latest. Create it in a component. */
export class RecordingChoice {
  readonly list: CreateQueryResult<BaselineSummary[]>;
  wanted: string | undefined = $state();

  constructor(dataset: () => string, wanted: TargetSpec | undefined) {
    this.list = createQuery(() => ({ ...releaseQueries.baselinesOf(dataset()), enabled: !!dataset() }));
    this.wanted = wanted && keyOf(wanted);
  }

  /** A check uses the latest complete recording of its baseline, so older ones are not offered. */
  get options(): (Option & { target: TargetSpec })[] {
    const complete = this.list.data?.filter(({ status }) => status === 'complete') ?? [];
    const keys = complete.map(({ target }) => keyOf(target));
    return complete
      .map(({ target, createdAt }) => ({
        value: keyOf(target),
        target,
        label: `${titleOf(target)}, recorded ${formatTime(createdAt)}`,
      }))
      .filter(({ value }, position) => keys.indexOf(value) === position);
  }

  get chosen(): (Option & { target: TargetSpec }) | undefined {
    return this.options.find(({ value }) => value === this.wanted) ?? this.options[0];
  }

  get spec(): TargetSpec | undefined {
    return this.chosen?.target;
  }
}
