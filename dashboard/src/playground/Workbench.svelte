<!-- @component The input and the drafts in a row, and under each what it was answered. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Plus from '@lucide/svelte/icons/plus';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import Square from '@lucide/svelte/icons/square';
  import { untrack } from 'svelte';
  import { links } from '../app/links.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import { MODIFIER } from '../lib/shortcuts.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import Page from '../ui/Page.svelte';
  import AnswerCard from './AnswerCard.svelte';
  import type { PlaygroundSource, SourceQuery } from './api.ts';
  import { Bench } from './bench.svelte.ts';
  import DraftCard from './DraftCard.svelte';
  import InputCard from './InputCard.svelte';
  import OriginalCard from './OriginalCard.svelte';

  let { asked, source }: { asked: SourceQuery; source: PlaygroundSource } = $props();

  const bench = untrack(() => new Bench(asked, source));

  const parent = $derived.by(() => {
    const { trace, span, dataset, case: caseId, prompt, version } = asked;
    if (trace) return { label: 'Trace', href: links.trace(trace, span) };
    if (dataset && caseId) return { label: `${caseId} in ${dataset}`, href: links.dataset(dataset, { case: caseId }) };
    return prompt ? { label: prompt, href: links.prompt(prompt, version) } : undefined;
  });

  const lead = $derived.by(() => {
    const { prompt } = source;
    if (prompt?.version && prompt.name === bench.name)
      return `Edit ${prompt.name} ${prompt.version}, and see what the answer becomes.`;
    if (asked.trace) return 'No stored prompt made this trace, so the draft starts from what the model was sent.';
    return 'Write a prompt, and compare the answers of up to three drafts.';
  });

  /** What the other answers are marked against. */
  const reference = $derived.by(() => {
    if (source.original?.output) return { title: 'the original', output: source.original.output };
    const draft = bench.drafts.find(({ answer }) => answer?.output);
    return draft && { title: `answer ${draft.letter}`, output: draft.answer?.output ?? '', draft };
  });

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    if (document.querySelector('dialog[open]')) return;
    event.preventDefault();
    bench.runAll();
  }
</script>

<svelte:window {onkeydown} />

<Page title="Playground" {lead} {parent}>
  {#snippet actions()}
    {#if bench.isEdited}
      <Button
        variant="ghost"
        icon={RotateCcw}
        onclick={() => toasts.show('The drafts are discarded.', { label: 'Undo', run: bench.startOver() })}
      >
        Start over
      </Button>
    {/if}
    <Button icon={Plus} disabled={!bench.canAdd} onclick={() => bench.add()}>Add draft</Button>
    <Button
      variant={bench.isRunning() ? 'secondary' : 'primary'}
      icon={bench.isRunning() ? Square : Play}
      shortcut={bench.isRunning() ? undefined : `${MODIFIER} ↵`}
      onclick={() => (bench.isRunning() ? bench.cancel() : bench.runAll())}
    >
      {bench.isRunning() ? 'Cancel' : bench.drafts.length > 1 ? 'Run all' : 'Run'}
    </Button>
  {/snippet}
  {#if !bench.isKept}
    <Notice tone="warning">These drafts are too large for the browser to keep. Save them before you reload.</Notice>
  {/if}
  <div class="bench">
    <div class="column">
      <InputCard {bench} {asked} {source} />
      <OriginalCard {asked} {source} />
    </div>
    {#each bench.drafts as draft (draft)}
      <div class="column">
        <DraftCard {bench} {draft} dataset={asked.dataset} />
        <AnswerCard {bench} {draft} reference={reference?.draft === draft ? undefined : reference} />
      </div>
    {/each}
  </div>
</Page>

<style>
  .bench {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(16.5rem, 100%), 1fr));
    gap: var(--space-3);
  }
  /* The answers start on one line, however long a prompt is. */
  .column {
    display: grid;
    grid-row: span 2;
    grid-template-columns: minmax(0, 1fr);
    grid-template-rows: subgrid;
  }
  .bench :global(section > header) {
    min-height: calc(var(--control-height) + 2 * var(--space-2) + 1px);
    padding-block: var(--space-2);
  }
  /* The titles are short, so their buttons fit beside them in the narrowest column. */
  .bench :global(section > header > div:first-child) {
    flex-basis: auto;
  }
  .bench :global(textarea) {
    max-height: 14rem;
  }
</style>
