<script lang="ts">
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Page from '../ui/Page.svelte';
  import RunList from './RunList.svelte';
  import StartButton from './StartButton.svelte';

  const series = $derived(router.params.series);
</script>

<Page
  title={series ? `Runs of ${series}` : 'Runs'}
  lead={series
    ? 'Each is compared with the one before it.'
    : 'A prompt or your app, tried on the dev cases of a dataset.'}
  parent={series ? { label: 'All runs', href: links.runs() } : undefined}
>
  {#snippet actions()}<StartButton kind="run" />{/snippet}
  <RunList {series} />
</Page>
