<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import type { Snippet } from 'svelte';
  import { on } from 'svelte/events';
  import { createAction } from '../api/cache.ts';
  import { commands } from '../api/commands.ts';
  import { queries } from '../api/queries.ts';
  import type { Promoted } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import { CaseForm } from '../cases/case-form.svelte.ts';
  import ExpectationFields from '../cases/ExpectationFields.svelte';
  import FilingFields from '../cases/FilingFields.svelte';
  import DatasetDialog from '../datasets/DatasetDialog.svelte';
  import { MODIFIER } from '../lib/shortcuts.ts';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Pane from '../ui/Pane.svelte';
  import Problem from '../ui/Problem.svelte';
  import DatasetPicker from './DatasetPicker.svelte';
  import DraftInput from './DraftInput.svelte';
  import TrialResult from './TrialResult.svelte';

  interface Props {
    traceId: string;
    onpromoted: (traceId: string) => void;
    /** Stands beside the button that promotes. */
    alternative?: Snippet;
  }

  let { traceId, onpromoted, alternative }: Props = $props();
  let element: HTMLFormElement | undefined = $state();
  let dataset = $state('');
  let creating = $state(false);
  let form: CaseForm | undefined = $state();

  const trace = createQuery(() => queries.trace(traceId));
  const datasets = createQuery(queries.datasets);
  const draft = createQuery(() => queries.draft(traceId));

  // Made once, so that a refresh of the draft cannot wipe what was typed.
  $effect.pre(() => {
    if (draft.data) form ??= new CaseForm(draft.data);
  });

  function announce({ id, split }: Promoted, name: string): void {
    if (split === 'held-out') {
      const run = (): void =>
        void commands.archiveCase(name, id).then(() => toasts.show('The case is archived.'), toasts.error);
      return toasts.show(`Held out in ${name}. The case is sealed and will not be shown again.`, {
        label: 'Undo',
        run,
      });
    }
    const href = links.dataset(name, { case: id });
    toasts.show(`Added to ${name} as a dev case.`, { label: 'View', run: () => router.go(href) });
  }

  const promotion = createAction(async (filled: CaseForm) => {
    const [id, name] = [traceId, dataset];
    if (!name) throw new Error('Create a dataset for the case first.');
    // Such a case could never fail, and one stray key would seal it for good.
    if (
      !Object.keys(filled.expect).length &&
      !datasets.data?.some((other) => other.name === name && other.outputSchema)
    ) {
      throw new Error(
        'Write at least one expectation. This dataset has no output schema, so the case would check nothing.',
      );
    }
    announce(await commands.promote(id, { dataset: name, weight: 1, ...filled.read() }), name);
    onpromoted(id);
  });

  export function focus(): void {
    element?.querySelector<HTMLElement>('[name=mustInclude]')?.focus();
  }

  export function submit(): void {
    element?.requestSubmit();
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (form && !promotion.isPending) promotion.mutate(form);
  }

  // A promotion can seal a case for good, so a plain Enter in a one-line field must not make one.
  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter') return;
    const promotes = event.ctrlKey || event.metaKey;
    if (promotes || event.target instanceof HTMLInputElement) event.preventDefault();
    if (promotes && !event.repeat) submit();
  }
</script>

<Loaded query={draft}>
  {#if form}
    <form bind:this={element} {onsubmit} {@attach (node) => on(node, 'keydown', onkeydown)}>
      <Pane>
        <DatasetPicker bind:value={dataset} oncreate={() => (creating = true)} />
        <ExpectationFields bind:texts={form.expectations} retrieval={!!trace.data?.retrievedIds?.length} />
        <DraftInput bind:form />
        <FilingFields bind:form />
        {#snippet footer()}
          {#if form}<TrialResult {traceId} {dataset} expect={form.expect} />{/if}
          <Problem message={promotion.error?.message} />
          <div class="buttons">
            {@render alternative?.()}
            <Button type="submit" variant="primary" shortcut="{MODIFIER} ↵" disabled={promotion.isPending}>
              Promote
            </Button>
          </div>
        {/snippet}
      </Pane>
    </form>
  {/if}
</Loaded>
{#if draft.error && !form && alternative}<Pane>{@render alternative()}</Pane>{/if}

{#if creating}<DatasetDialog onsaved={(name) => (dataset = name)} onclose={() => (creating = false)} />{/if}

<style>
  form {
    display: contents;
  }
  .buttons {
    display: grid;
    grid-auto-flow: column;
    gap: var(--space-2);
  }
</style>
