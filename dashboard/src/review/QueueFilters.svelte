<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ListFilter from '@lucide/svelte/icons/list-filter';
  import Shuffle from '@lucide/svelte/icons/shuffle';
  import { router } from '../app/router.svelte.ts';
  import type { Params } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import { KINDS, REASONS } from './labels.ts';

  const TRAFFIC = { feature: 'Feature', promptVersion: 'Prompt version' };

  let { sampling, groupHref }: { sampling: boolean; groupHref: string | undefined } = $props();
  let expanded = $state(false);

  const param = $derived(sampling ? 'kind' : 'reason');
  const options = $derived([
    { value: '', label: `Any ${param}` },
    ...Object.entries(sampling ? KINDS : REASONS).map(([value, { label }]) => ({ value, label })),
  ]);
  const narrowed = $derived(!!(router.params.feature ?? router.params.promptVersion));

  const hrefWith = (changes: Params): string => router.hrefWith({ ...changes, trace: undefined, group: undefined });
  const change = (changes: Params): void => router.go(hrefWith(changes));
</script>

<div class="filters stack tight">
  <div class="line">
    <SelectField
      label={sampling ? 'Kind' : 'Reason'}
      hideLabel
      {options}
      bind:value={() => router.params[param] ?? '', (value) => change({ [param]: value })}
    />
    {#if sampling}
      <Button
        icon={Shuffle}
        label="Look at other traffic"
        href={hrefWith({ seed: String(Number(router.params.seed ?? 0) + 1) })}
      />
    {/if}
    <Button
      icon={ListFilter}
      label="Filter by feature or version"
      aria-expanded={expanded || narrowed}
      disabled={narrowed}
      onclick={() => (expanded = !expanded)}
    />
  </div>
  {#if expanded || narrowed}
    {#each Object.entries(TRAFFIC) as [name, label] (name)}
      <TextField
        {label}
        placeholder="Any"
        maxlength={256}
        value={router.params[name] ?? ''}
        onchange={({ currentTarget }) => change({ [name]: currentTarget.value.trim() })}
      />
    {/each}
  {/if}
  {#if router.params.group}<Button variant="ghost" icon={ChevronLeft} shortcut="I" href={groupHref}>
      All groups
    </Button>{/if}
</div>

<style>
  .filters {
    flex: none;
    padding: var(--space-3) var(--space-4);
    border-bottom: var(--border);
  }
  .line {
    display: grid;
    grid-auto-flow: column;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2);
  }
</style>
