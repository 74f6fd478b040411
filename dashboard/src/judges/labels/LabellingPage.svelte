<script lang="ts">
  import Tags from '@lucide/svelte/icons/tags';
  import { links } from '../../app/links.ts';
  import { router } from '../../app/router.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Page from '../../ui/Page.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import type { QueueRequest } from './api.ts';
  import Queue from './Queue.svelte';

  const SOURCES: { value: QueueRequest['source'] | ''; label: string }[] = [
    { value: '', label: 'All' },
    { value: 'runs', label: 'Runs' },
    { value: 'production', label: 'Production' },
    { value: 'second-opinion', label: 'Second opinions' },
  ];

  const runId = $derived(router.params.run);
  const judge = $derived(runId ? undefined : router.params.judge);
  const source = $derived(SOURCES.find(({ value }) => value === router.params.source)?.value || 'any');
  const parent = $derived(
    runId
      ? { label: 'Back to the run', href: links.run(runId) }
      : { label: judge ?? 'Judges', href: judge ? links.judge(judge) : links.judges() },
  );
</script>

<Page title="Label outputs" lead="The judge's verdict stays hidden until you have answered." {parent}>
  {#snippet actions()}{#if judge}<Tabs label="Source" param="source" options={SOURCES} />{/if}{/snippet}
  {#if runId || judge}
    {#key `${runId} ${judge} ${source}`}<Queue request={{ runId, judge, source }} />{/key}
  {:else}
    <Empty icon={Tags} title="Choose what to label">
      Start from a judge, or from a run that a judge has graded.
      {#snippet action()}<Button href={links.judges()}>See the judges</Button>{/snippet}
    </Empty>
  {/if}
</Page>
