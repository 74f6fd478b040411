<script lang="ts">
  import ArrowLeftRight from '@lucide/svelte/icons/arrow-left-right';
  import GitCompare from '@lucide/svelte/icons/git-compare';
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import { router } from '../../app/router.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Page from '../../ui/Page.svelte';
  import { runQueries } from '../api.ts';
  import Findings from './Findings.svelte';
  import RunPicker from './RunPicker.svelte';

  const baseline = $derived(router.params.baseline);
  const candidate = $derived(router.params.candidate);
  const recent = createQuery(runQueries.recent);

  // A run that comes alone is set against the last one before it that has other answers to the same dataset.
  $effect(() => {
    const runs = recent.data?.items ?? [];
    const run = baseline ? undefined : runs.find(({ id }) => id === candidate);
    if (!run) return;
    const earlier = runs
      .slice(runs.indexOf(run) + 1)
      .find(({ id, dataset, status }) => dataset === run.dataset && status === 'complete' && id !== run.answersFrom);
    if (earlier) router.replace(router.hrefWith({ baseline: earlier.id }));
  });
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
