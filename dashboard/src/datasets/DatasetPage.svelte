<script lang="ts">
  import Settings from '@lucide/svelte/icons/settings-2';
  import { createQuery } from '@tanstack/svelte-query';
  import WatchButton from '../alerts/WatchButton.svelte';
  import { queries } from '../api/queries.ts';
  import type { Dataset } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { formatCount, formatTime } from '../lib/format.ts';
  import ReleaseCheckList from '../releases/ReleaseCheckList.svelte';
  import RunList from '../runs/RunList.svelte';
  import StartButton from '../runs/StartButton.svelte';
  import Facts from '../ui/Facts.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import type { Fact } from '../ui/types.ts';
  import CaseList from './CaseList.svelte';
  import DatasetDialog from './DatasetDialog.svelte';
  import HealthView from './HealthView.svelte';

  const VIEWS = [
    { value: '', label: 'Cases' },
    { value: 'health', label: 'Health' },
    { value: 'runs', label: 'Runs' },
    { value: 'release-checks', label: 'Release checks' },
  ];

  let { id: name }: { id: string } = $props();

  const query = createQuery(() => queries.dataset(name));

  const figures = (dataset: Dataset): Fact[] => [
    { label: 'Dev cases', value: formatCount(dataset.devCases), note: 'Open to read, edit and run' },
    {
      label: 'Held-out cases',
      value: formatCount(dataset.heldOutCases),
      note: 'Sealed. Only release checks run them.',
    },
    {
      label: 'Output schema',
      value: dataset.outputSchema ? 'Required' : 'None',
      note: dataset.textField ? `Text checks read “${dataset.textField}”` : 'Text checks read the whole answer',
    },
    { label: 'Revision', value: String(dataset.revision), note: `Changed ${formatTime(dataset.updatedAt)}` },
  ];
</script>

<Page title={name} parent={{ label: 'Datasets', href: links.datasets() }}>
  {#snippet actions()}
    {#if query.data}
      {const dataset = $derived(query.data)}
      <WatchButton subject="dataset:{name}" />
      <Opener label="Settings" icon={Settings} needs="edit">
        {#snippet dialog(onclose)}<DatasetDialog existing={dataset} {onclose} />{/snippet}
      </Opener>
      <StartButton kind="release" variant="secondary" preset={{ dataset: name }} />
      <StartButton kind="run" preset={{ dataset: name }} />
    {/if}
  {/snippet}
  <Loaded {query}>
    {#snippet children(dataset)}
      <Facts variant="figures" facts={figures(dataset)} />
      <div class="row"><Tabs label="View" param="view" options={VIEWS} /></div>
      {#if router.params.view === 'health'}
        <HealthView {dataset} />
      {:else if router.params.view === 'runs'}
        <RunList dataset={name} />
      {:else if router.params.view === 'release-checks'}
        <ReleaseCheckList dataset={name} />
      {:else}
        <CaseList dataset={name} />
      {/if}
    {/snippet}
  </Loaded>
</Page>
