<script lang="ts">
  import WatchButton from '../alerts/WatchButton.svelte';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Page from '../ui/Page.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import Comparison from './Comparison.svelte';
  import RandomOutputs from './RandomOutputs.svelte';

  const VIEWS = [
    { value: '', label: 'Versions' },
    { value: 'random', label: 'Random outputs' },
  ];
  const PERIODS = [
    { value: '7', label: '7 days' },
    { value: '30', label: '30 days' },
    { value: '', label: 'All time' },
  ];
  const DAY_MS = 86_400_000;

  let { id: feature }: { id: string } = $props();

  const days = $derived(Number(PERIODS.find(({ value }) => value === router.params.days)?.value ?? ''));
  const scope = $derived({
    feature,
    environment: router.params.environment,
    from: days ? new Date(Date.now() - days * DAY_MS).toISOString() : undefined,
  });
</script>

<Page
  title={feature}
  lead={scope.environment && `In the environment “${scope.environment}”.`}
  parent={{ label: 'Features', href: links.features() }}
>
  {#snippet actions()}<WatchButton subject="feature:{feature}" />{/snippet}
  <div class="row apart">
    <Tabs label="View" param="view" options={VIEWS} />
    <Tabs label="Period" param="days" options={PERIODS} />
  </div>
  {#if router.params.view === 'random'}<RandomOutputs {scope} />{:else}<Comparison {scope} />{/if}
</Page>
