<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import { router } from '../../app/router.svelte.ts';
  import { numberOf } from '../../runs/form/options.ts';
  import type { Sides } from '../../runs/types.ts';
  import FormDialog from '../../ui/FormDialog.svelte';
  import List from '../../ui/List.svelte';
  import Notice from '../../ui/Notice.svelte';
  import SelectField from '../../ui/SelectField.svelte';
  import { judgeQueries } from '../api.ts';
  import CostCapField from '../../runs/form/CostCapField.svelte';
  import { startPairwise } from './api.ts';

  let { runs, onclose }: { runs: Sides<string>; onclose: () => void } = $props();
  let chosen = $state('');
  let cap = $state('');

  const query = createQuery(judgeQueries.named);
  const judges = $derived(query.data?.filter(({ kind }) => kind === 'chat'));
  const judge = $derived(judges?.find(({ name }) => name === chosen) ?? judges?.[0]);

  async function submit(): Promise<void> {
    if (!judge) return;
    const { id } = await startPairwise({ ...runs, judge: judge.name, maxCostUsd: numberOf(cap) });
    router.go(links.pairwise(id));
  }
</script>

<FormDialog title="Compare head to head" submitLabel="Start comparing" disabled={!judge} {submit} {onclose}>
  <p>The judge is asked twice for each case, with the order swapped. A win counts only when both verdicts agree.</p>
  <List query={{ data: judges, error: query.error, refetch: query.refetch, isFetching: query.isFetching }}>
    {#snippet children(items)}
      <SelectField
        label="Judge"
        hint={judge?.criterion ?? undefined}
        options={items.map(({ name }) => name)}
        bind:value={() => judge?.name ?? '', (name) => (chosen = name)}
      />
      <CostCapField bind:value={cap} />
    {/snippet}
    {#snippet empty()}
      <Notice tone="info">This takes a chat judge with a criterion. <a href={links.judges()}>Add one first.</a></Notice>
    {/snippet}
  </List>
</FormDialog>
