import { createQuery, keepPreviousData } from '@tanstack/svelte-query';
import type { One } from '../../api/query-options.ts';
import { stringifyJson } from '../../lib/json.ts';
import { createSettled } from '../../lib/settled.svelte.ts';
import type { QueryState } from '../../ui/types.ts';
import type { RunEstimate } from '../types.ts';

export interface LiveEstimate {
  query: QueryState<RunEstimate>;
  /** It is of the form as it stands. Until then, nothing should be spent. */
  readonly isCurrent: boolean;
}

/** Follows a form as it is typed. `read` gives undefined while the form lacks something. Create it in a component. */
export function createEstimate<Body>(
  read: () => Body | undefined,
  ask: (body: Body) => One<RunEstimate>,
): LiveEstimate {
  const settled = createSettled(read);
  const query = createQuery(() => ({
    ...ask(settled.current as Body),
    enabled: settled.current !== undefined,
    placeholderData: keepPreviousData,
  }));
  return {
    query,
    get isCurrent() {
      const [body, isAnswered] = [read(), query.isSuccess && !query.isPlaceholderData];
      return isAnswered && body !== undefined && stringifyJson(body) === stringifyJson(settled.current ?? null);
    },
  };
}
