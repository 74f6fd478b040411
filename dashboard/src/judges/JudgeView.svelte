<!-- @component One version of a judge: the one in the address, or else the one in use. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { cache } from '../api/cache.ts';
  import { router } from '../app/router.svelte.ts';
  import Loaded from '../ui/Loaded.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import AgreementView from './agreement/AgreementView.svelte';
  import Disagreements from './agreement/Disagreements.svelte';
  import Flags from './agreement/Flags.svelte';
  import { type Judge, judgeQueries } from './api.ts';
  import StoredLabels from './labels/StoredLabels.svelte';
  import Standing from './Standing.svelte';
  import Versions from './Versions.svelte';

  const VIEWS = [
    { value: '', label: 'Agreement' },
    { value: 'disagreements', label: 'Disagreements' },
    { value: 'labels', label: 'Labels' },
    { value: 'versions', label: 'Versions' },
  ];

  let { judge }: { judge: Judge } = $props();

  const view = $derived(router.params.view);
  const version = $derived(router.params.version ?? String(judge.version));
  const query = createQuery(() => judgeQueries.agreement(judge.name, version));
  const versions = createQuery(() => judgeQueries.versions(judge.name));
  const options = $derived(
    (versions.data ?? []).map((one) => ({
      value: String(one.version),
      label: `Version ${one.version}${one.version === judge.version ? ', in use' : ''}`,
    })),
  );

  // Only the judge is polled, so the figures are read again when its calibration ends.
  const calibratedAt = $derived(judge.calibration?.finishedAt);
  let isFirstRead = true;
  $effect(() => {
    if (calibratedAt && !isFirstRead) void cache.invalidateQueries();
    isFirstRead = false;
  });
</script>

{#if query.data}<Standing {judge} agreement={query.data} /><Flags agreement={query.data} />{/if}
<div class="row apart">
  <Tabs label="View" param="view" options={VIEWS} />
  {#if options.length > 1}
    <SelectField
      label="Version"
      hideLabel
      {options}
      bind:value={() => version, (next) => router.replace(router.hrefWith({ version: next }))}
    />
  {/if}
</div>
{#if view === 'labels'}
  <StoredLabels name={judge.name} />
{:else if view === 'versions'}
  <Loaded query={versions}>{#snippet children(items)}<Versions {judge} versions={items} />{/snippet}</Loaded>
{:else}
  <Loaded {query}>
    {#snippet children(agreement)}
      {#if view === 'disagreements'}<Disagreements {agreement} />{:else}<AgreementView {agreement} />{/if}
    {/snippet}
  </Loaded>
{/if}
