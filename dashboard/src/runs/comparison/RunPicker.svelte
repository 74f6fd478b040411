<!-- @component Chooses one side of a comparison, which lives in the URL. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import { router } from '../../app/router.svelte.ts';
  import { formatRate, formatTime } from '../../lib/format.ts';
  import Problem from '../../ui/Problem.svelte';
  import SelectField from '../../ui/SelectField.svelte';
  import { runQueries } from '../api.ts';
  import { titleOf } from '../targets.ts';
  import type { RunSummary, Side } from '../types.ts';

  let { side, label }: { side: Side; label: string } = $props();

  const id = $derived(router.params[side] ?? '');
  const recent = createQuery(runQueries.recent);
  const isOlder = $derived(!!id && recent.data?.items.every((run) => run.id !== id) === true);
  const older = createQuery(() => ({ ...runQueries.report(id), enabled: isOlder }));
  const runs = $derived([...(recent.data?.items ?? []), ...(isOlder && older.data ? [older.data] : [])]);

  const labelOf = ({ target, dataset, passRate, createdAt, pinned }: RunSummary): string =>
    [titleOf(target), dataset, passRate !== null && formatRate(passRate), formatTime(createdAt), pinned && 'pinned']
      .filter(Boolean)
      .join(' · ');

  function choose(next: string): void {
    if (next && next !== id) router.go(router.hrefWith({ [side]: next, case: undefined }));
  }
</script>

<div class="stack tight">
  <SelectField
    {label}
    options={[
      ...(id ? [] : [{ value: '', label: 'Choose a run' }]),
      ...runs.map((run) => ({ value: run.id, label: labelOf(run) })),
    ]}
    bind:value={() => id, choose}
  />
  {#if id}<p class="note"><a href={links.run(id)}>Open the {side} run</a></p>{/if}
  <Problem message={recent.error?.message} retry={recent.refetch} />
</div>
