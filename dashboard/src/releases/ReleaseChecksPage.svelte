<script lang="ts">
  import Archive from '@lucide/svelte/icons/archive';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import DatasetFilter from '../runs/DatasetFilter.svelte';
  import StartButton from '../runs/StartButton.svelte';
  import Button from '../ui/Button.svelte';
  import Page from '../ui/Page.svelte';
  import ReleaseCheckList from './ReleaseCheckList.svelte';

  const { dataset } = $derived(router.params);
</script>

<Page title="Release checks" lead="A candidate against the version in use, on every case, including the sealed ones.">
  {#snippet actions()}
    <DatasetFilter />
    <Button icon={Archive} href={links.baselines()}>Recorded baselines</Button>
    <StartButton kind="release" preset={{ dataset }} />
  {/snippet}
  <ReleaseCheckList {dataset} />
</Page>
