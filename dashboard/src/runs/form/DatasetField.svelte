<script lang="ts">
  import { links } from '../../app/links.ts';
  import Notice from '../../ui/Notice.svelte';
  import Problem from '../../ui/Problem.svelte';
  import SelectField from '../../ui/SelectField.svelte';
  import type { DatasetChoice } from './choices.svelte.ts';

  let { choice }: { choice: DatasetChoice } = $props();
</script>

<Problem message={choice.list.error?.message} retry={choice.list.refetch} />
{#if choice.list.data?.length === 0}
  <Notice tone="info">There are no cases to run yet. <a href={links.datasets()}>Create a dataset</a> first.</Notice>
{:else}
  <SelectField
    label="Dataset"
    options={choice.names}
    bind:value={() => choice.name, (next) => next && (choice.wanted = next)}
  />
{/if}
