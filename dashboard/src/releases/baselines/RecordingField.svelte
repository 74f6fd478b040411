<script lang="ts">
  import { links } from '../../app/links.ts';
  import Notice from '../../ui/Notice.svelte';
  import Problem from '../../ui/Problem.svelte';
  import SelectField from '../../ui/SelectField.svelte';
  import type { RecordingChoice } from './recording-choice.svelte.ts';

  let { choice }: { choice: RecordingChoice } = $props();
</script>

<Problem message={choice.list.error?.message} retry={choice.list.refetch} />
{#if choice.chosen}
  <SelectField
    label="Baseline"
    options={choice.options}
    bind:value={() => choice.chosen?.value ?? '', (next) => (choice.wanted = next)}
  />
{:else if choice.list.data}
  <Notice tone="info">This dataset has no recorded baseline. <a href={links.baselines()}>Record one</a> first.</Notice>
{/if}
