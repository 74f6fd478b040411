<script lang="ts">
  import ChartLine from '@lucide/svelte/icons/chart-line';
  import { createQuery, keepPreviousData } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import Problem from '../ui/Problem.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import { overviewQueries } from './api.ts';
  import Headline from './Headline.svelte';
  import { RANGES } from './ranges.ts';
  import Standing from './Standing.svelte';
  import Trends from './Trends.svelte';

  const scope = $derived({
    feature: router.params.feature || undefined,
    environment: router.params.environment || undefined,
  });
  const query = createQuery(() => ({
    ...overviewQueries.overview(scope, router.params.range),
    placeholderData: keepPreviousData,
  }));
</script>

{#snippet choice(param: keyof typeof scope, label: string, known: string[])}
  {const chosen = $derived(scope[param])}
  {#if known.length > 1 || chosen}
    <div class="choice">
      <SelectField
        {label}
        hideLabel
        options={[{ value: '', label: `All ${param}s` }, ...new Set([...known, ...(chosen ? [chosen] : [])])]}
        bind:value={() => chosen ?? '', (value) => router.go(router.hrefWith({ [param]: value }))}
      />
    </div>
  {/if}
{/snippet}

<Page title="Overview">
  {#snippet actions()}
    {#if query.data?.hasTraces}
      {@render choice('feature', 'Feature', query.data.features)}
      {@render choice('environment', 'Environment', query.data.environments)}
      <Tabs label="Range" param="range" options={RANGES} />
    {/if}
  {/snippet}
  <Loaded {query}>
    {#snippet children(overview)}
      {#if overview.hasTraces}
        <!-- Until the new figures are here, the old ones would lead to other traces than they count. -->
        <div class="stack" inert={query.isPlaceholderData}>
          <Headline change={overview.latestChange} environment={scope.environment} />
          <Standing />
          {#if overview.total}
            <Trends {overview} total={overview.total} {scope} />
          {:else}
            <Card>
              <Empty icon={ChartLine} title="No traces in this range">
                Choose a longer range, or another feature or environment.
                {#snippet action()}<Button href={links.traces(scope)}>See the latest traces</Button>{/snippet}
              </Empty>
            </Card>
          {/if}
        </div>
      {:else}
        {#await import('../traces/FirstTrace.svelte') then { default: FirstTrace }}
          <FirstTrace />
        {:catch}
          <Problem message="This page did not load." retry={() => location.reload()} />
        {/await}
      {/if}
    {/snippet}
  </Loaded>
</Page>

<style>
  .choice {
    flex: 1 1 10rem;
    min-width: 10rem;
    max-width: 100%;
  }
  [inert] {
    opacity: 0.6;
    transition: opacity 0.1s 0.15s;
  }
</style>
