<script lang="ts">
  import Page from '../ui/Page.svelte';
  import RunList from './RunList.svelte';
  import StartButton from './StartButton.svelte';
</script>

<Page title="Runs" lead="One prompt version, tried on the dev cases of a dataset.">
  {#snippet actions()}<StartButton kind="run" />{/snippet}
  <RunList />
</Page>
