<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import type { Snippet } from 'svelte';
  import { on } from 'svelte/events';
  import { cache, createAction } from '../api/cache.ts';
  import { queries } from '../api/queries.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import ExpectationFields from '../cases/ExpectationFields.svelte';
  import FilingFields from '../cases/FilingFields.svelte';
  import DatasetDialog from '../datasets/DatasetDialog.svelte';
  import { MODIFIER } from '../lib/shortcuts.ts';
  import type { Params } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Pane from '../ui/Pane.svelte';
  import Problem from '../ui/Problem.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import { type CaseDraft, type Promoted, reviewCommands, reviewQueries } from './api.ts';
  import ContextFields from './ContextFields.svelte';
  import DatasetPicker from './DatasetPicker.svelte';
  import DraftInput from './DraftInput.svelte';
  import { openForms, PromotionForm } from './promotion-form.svelte.ts';
  import TrialResult from './TrialResult.svelte';

  const ANSWERS = [
    { value: 'bad', label: 'A failure, which the case must catch' },
    { value: 'good', label: 'Good, and the case must pass it' },
  ] as const;

  interface Props {
    traceId: string;
    /** What to take the trace's answer for at first, if not what its feedback says. */
    answer?: CaseDraft['answer'];
    /** Which near-duplicates a promotion closes too. */
    closing?: Params;
    onpromoted?: () => void;
    /** Takes over telling the reviewer and offering to undo. */
    onsettled?: (traceId: string, undo: () => Promise<unknown>, message: string, withGroup: boolean) => void;
    /** Stands above the buttons. */
    remark?: Snippet;
    /** Stands beside the button that promotes. */
    alternative?: Snippet;
  }

  let { traceId, answer, closing, onpromoted, onsettled = offerUndo, remark, alternative }: Props = $props();
  let element: HTMLFormElement | undefined = $state();
  let dataset = $state('');
  let creating = $state(false);
  let form: PromotionForm | undefined = $state();
  const forms = openForms();

  const trace = createQuery(() => queries.trace(traceId));
  const datasets = createQuery(queries.datasets);
  const draft = createQuery(() => reviewQueries.draft(traceId));

  // Made once, so that a refresh of the draft cannot wipe what was typed.
  $effect.pre(() => {
    if (draft.data && !form) forms.set(traceId, (form = forms.get(traceId) ?? new PromotionForm(draft.data, answer)));
  });

  function describe({ split, warnings = [] }: Promoted, name: string): string {
    if (split === 'held-out') return `Held out in ${name}. The case is sealed and will not be shown again.`;
    return [`Added to ${name} as a dev case.`, ...warnings.map(({ message }) => message)].join(' ');
  }

  function offerUndo(_traceId: string, undo: () => Promise<unknown>, message: string): void {
    const undone = (): Promise<void> => (toasts.show('Undone.'), cache.invalidateQueries());
    toasts.show(message, { label: 'Undo', run: () => void undo().then(undone, toasts.error) });
  }

  const promotion = createAction(async (filled: PromotionForm) => {
    const [id, name, closed] = [traceId, dataset, closing];
    if (!name) throw new Error('Create a dataset for the case first.');
    // Such a case could never fail, and one stray key would seal it for good.
    if (
      !Object.keys(filled.fields.expect).length &&
      !datasets.data?.some((other) => other.name === name && other.outputSchema)
    ) {
      throw new Error(
        'Write at least one expectation. This dataset has no output schema, so the case would check nothing.',
      );
    }
    const promoted = await reviewCommands.promote(id, filled.read(name), closed);
    forms.delete(id);
    const undo = (): Promise<unknown> =>
      reviewCommands.undo(id, { dataset: name, id: promoted.id }).then(() => forms.set(id, filled));
    onsettled(id, undo, describe(promoted, name), !!closed);
    onpromoted?.();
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
        <ExpectationFields bind:texts={form.fields.expectations} retrieval={!!trace.data?.retrievedIds?.length} />
        <DraftInput bind:form={form.fields} />
        <ContextFields bind:form />
        <SelectField label="This answer is" options={ANSWERS} bind:value={form.answer} />
        <FilingFields bind:form={form.fields} />
        {#snippet footer()}
          {#if form}<TrialResult {traceId} {dataset} {form} />{/if}
          <Problem message={promotion.error?.message} />
          {@render remark?.()}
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
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2);
  }
  .buttons > :global(*) {
    flex: auto;
  }
</style>
