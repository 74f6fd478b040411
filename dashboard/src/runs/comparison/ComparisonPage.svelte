<script lang="ts">
  import ArrowLeftRight from '@lucide/svelte/icons/arrow-left-right';
  import GitCompare from '@lucide/svelte/icons/git-compare';
  import { links } from '../../app/links.ts';
  import { router } from '../../app/router.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Page from '../../ui/Page.svelte';
  import Findings from './Findings.svelte';
  import RunPicker from './RunPicker.svelte';

  const baseline = $derived(router.params.baseline);
  const candidate = $derived(router.params.candidate);
</script>

<Page title="Compare runs" parent={{ label: 'Runs', href: links.runs() }}>
  {#snippet actions()}
    <Button icon={ArrowLeftRight} href={router.hrefWith({ baseline: candidate, candidate: baseline })}>
      Swap sides
    </Button>
  {/snippet}
  <div class="columns">
    <RunPicker side="baseline" label="Baseline" />
    <RunPicker side="candidate" label="Candidate" />
  </div>
  {#if baseline && candidate}
    {#key `${baseline} ${candidate}`}<Findings {baseline} {candidate} />{/key}
  {:else}
    <Card flush>
      <Empty icon={GitCompare} title="Choose two runs">
        The baseline is the run to measure against. You will see which cases moved, with their answers side by side.
      </Empty>
    </Card>
  {/if}
</Page>
