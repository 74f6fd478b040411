<script lang="ts">
  import StartButton from '../runs/StartButton.svelte';
  import Page from '../ui/Page.svelte';
  import ReleaseCheckList from './ReleaseCheckList.svelte';
</script>

<Page title="Release checks" lead="A candidate against the version in use, on every case, including the sealed ones.">
  {#snippet actions()}<StartButton kind="release" />{/snippet}
  <ReleaseCheckList />
</Page>
