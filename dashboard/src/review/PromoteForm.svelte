<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { type Snippet, untrack } from 'svelte';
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
  import { PromotionForm, type Typed } from './promotion-form.svelte.ts';
  import RubricField from './RubricField.svelte';
  import Suggestions from './Suggestions.svelte';
  import TrialResult from './TrialResult.svelte';
  import { TypedForms } from './typed-forms.ts';

  const ANSWERS = [
    { value: 'bad', label: 'A failure' },
    { value: 'good', label: 'Good' },
  ] as const;

  interface Props {
    traceId: string;
    groupId?: string;
    /** The page works its controls by key, so they name their keys. */
    keyed?: boolean;
    /** What to take the trace's answer for at first, if not what its feedback says. */
    answer?: CaseDraft['answer'];
    /** Which near-duplicates a promotion closes too. */
    closing?: Params;
    onpromoted?: () => void;
    /** Told of each attempt, which settles once the reviewer has been told its outcome. */
    onsending?: (traceId: string, sent: Promise<unknown>) => void;
    /** Takes over telling the reviewer and offering to undo. */
    onsettled?: (traceId: string, undo: () => Promise<unknown>, message: string, withGroup: boolean) => void;
    /** Stands above the buttons. */
    remark?: Snippet;
    /** Stands beside the button that promotes. */
    alternative?: Snippet;
  }

  let {
    traceId,
    groupId,
    keyed = false,
    answer,
    closing,
    onpromoted,
    onsending,
    onsettled = offerUndo,
    remark,
    alternative,
  }: Props = $props();
  let element: HTMLFormElement | undefined = $state();
  let dataset = $state('');
  let creating = $state(false);
  let form: PromotionForm | undefined = $state();
  const forms = new TypedForms<Typed>();

  const trace = createQuery(() => queries.trace(traceId));
  const datasets = createQuery(queries.datasets);
  const draft = createQuery(() => reviewQueries.draft(traceId));

  // Made once, so that a refresh of the draft cannot wipe what was typed.
  $effect.pre(() => {
    if (draft.data && !form) form = new PromotionForm(draft.data, answer, forms.get(traceId));
  });

  $effect(() => {
    const typed = form?.typed;
    if (typed) untrack(() => forms.keep(traceId, groupId, typed));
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
    const [id, name, closed, closedGroupId] = [traceId, dataset, closing, closing && groupId];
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
    const retype = forms.forget(id, closedGroupId);
    const undo = (): Promise<unknown> => reviewCommands.undo(id, { dataset: name, id: promoted.id }).then(retype);
    onsettled(id, undo, describe(promoted, name), !!closed);
    onpromoted?.();
  });

  /** Clicks the button that has this key, or goes to the end of its field. */
  export function press(key: string): void {
    const control = element?.querySelector<HTMLElement>(`[data-key="${key}"]`);
    if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) {
      control.focus();
      control.setSelectionRange(control.value.length, control.value.length);
    } else control?.click();
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (!form || promotion.isPending) return;
    // The form itself shows what went wrong.
    const sent = promotion.mutateAsync(form).catch(() => undefined);
    onsending?.(traceId, sent);
  }

  // A promotion can seal a case for good, so a plain Enter in a one-line field must not make one.
  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter') return;
    const promotes = event.ctrlKey || event.metaKey;
    if (promotes || event.target instanceof HTMLInputElement) event.preventDefault();
    if (promotes && !event.repeat) element?.requestSubmit();
  }
</script>

<Loaded query={draft}>
  {#if form}
    <form bind:this={element} {onsubmit} {@attach (node) => on(node, 'keydown', onkeydown)}>
      <Pane>
        <div class="parts stack">
          {#if form.answer === 'bad'}
            <Suggestions suggestions={draft.data?.suggestions ?? []} {keyed} bind:texts={form.fields.expectations} />
          {/if}
          <ExpectationFields
            bind:texts={form.fields.expectations}
            retrieval={!!trace.data?.retrievedIds?.length}
            rubric={false}
          />
          <RubricField {traceId} {keyed} bind:form />
          <hr />
          <div class="filing">
            <DatasetPicker bind:value={dataset} oncreate={() => (creating = true)} />
            <SelectField label="This answer is" options={ANSWERS} bind:value={form.answer} />
          </div>
          <FilingFields {dataset} bind:form={form.fields} />
          <DraftInput bind:form={form.fields} />
          <ContextFields bind:form />
        </div>
        {#snippet footer()}
          {#if form}<TrialResult {traceId} {dataset} {form} {keyed} />{/if}
          <Problem message={promotion.error?.message} />
          {@render remark?.()}
          <div class="buttons">
            {@render alternative?.()}
            <Button type="submit" data-key="p" variant="primary" shortcut="{MODIFIER} ↵" disabled={promotion.isPending}>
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
  .parts {
    gap: var(--space-3);
  }
  hr {
    border: 0;
    border-top: var(--border);
  }
  .filing {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: end;
    gap: var(--space-4);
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
