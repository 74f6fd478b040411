<!-- @component The judges that a case names, one a line in `names`. It shows nothing in a project without judges. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import Checkbox from '../ui/Checkbox.svelte';
  import Few from '../ui/Few.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Problem from '../ui/Problem.svelte';
  import { judgeQueries } from './api.ts';
  import { trustInBrief } from './figures.ts';

  const ALWAYS_SHOWN = 3;

  let { names = $bindable() }: { names: string } = $props();

  const query = createQuery(judgeQueries.named);
  const chosen = $derived(names.split('\n').filter(Boolean));
  const chosenAtFirst = untrack(() => chosen);
  const choices = $derived.by(() => {
    if (!query.data) return [];
    const known = query.data.map(({ name, trust }) => ({ name, hint: trustInBrief(trust) }));
    const unknown = chosenAtFirst.filter((name) => !known.some((judge) => judge.name === name));
    return [...known, ...unknown.map((name) => ({ name, hint: 'This project has no such judge' }))];
  });
  const shown = $derived(Math.max(ALWAYS_SHOWN, choices.findLastIndex(({ name }) => chosenAtFirst.includes(name)) + 1));

  function choose(name: string, isChosen: boolean): void {
    names = (isChosen ? [...chosen, name] : chosen.filter((other) => other !== name)).join('\n');
  }
</script>

<Problem message={query.error?.message} retry={query.refetch} />
{#if choices.length}
  <Labelled label="Judges">
    <Few items={choices} first={shown} noun="judge">
      {#snippet children({ name, hint })}
        <Checkbox label={name} {hint} bind:checked={() => chosen.includes(name), (next) => choose(name, next)} />
      {/snippet}
    </Few>
  </Labelled>
{/if}
