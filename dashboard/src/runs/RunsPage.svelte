<script lang="ts">
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Page from '../ui/Page.svelte';
  import DatasetFilter from './DatasetFilter.svelte';
  import RunList from './RunList.svelte';
  import StartButton from './StartButton.svelte';

  const { dataset, series } = $derived(router.params);
</script>

<Page
  title={series ? `Runs of ${series}` : 'Runs'}
  lead={series
    ? 'Each is compared with the one before it.'
    : 'A prompt or your app, tried on the dev cases of a dataset.'}
  parent={series ? { label: 'All runs', href: links.runs() } : undefined}
>
  {#snippet actions()}<DatasetFilter /><StartButton kind="run" preset={{ dataset }} />{/snippet}
  <RunList {dataset} {series} />
</Page>
