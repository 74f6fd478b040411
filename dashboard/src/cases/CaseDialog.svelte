<script lang="ts">
  import { untrack } from 'svelte';
  import { cache } from '../api/cache.ts';
  import type { DevCase } from '../api/types.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import TextField from '../ui/TextField.svelte';
  import { caseCommands } from './api.ts';
  import { CaseForm } from './case-form.svelte.ts';
  import CaseChanges from './CaseChanges.svelte';
  import ExpectationFields from './ExpectationFields.svelte';
  import FilingFields from './FilingFields.svelte';
  import InputFields from './InputFields.svelte';
  import WeightField from './WeightField.svelte';

  let { dataset, existing, onclose }: { dataset: string; existing?: DevCase; onclose: () => void } = $props();

  const start = untrack(() => existing);
  let form = $state(new CaseForm(start ?? { input: null, variables: null }));
  let id = $state('');
  let weight = $state(String(start?.weight ?? 1));

  /** Someone else's version, saved while this form was open. */
  const newer = $derived(existing?.revision === start?.revision ? undefined : existing);

  const randomId = (): string => `case-${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}`;

  async function submit(): Promise<void> {
    const fields = {
      input: form.start.input ?? '',
      variables: form.start.variables,
      weight: Number(weight),
      ...form.read(),
    };
    if (existing) {
      await caseCommands
        .edit(dataset, existing.id, { ...fields, revision: existing.revision })
        .catch(async (error: unknown) => {
          await cache.invalidateQueries();
          throw error;
        });
    } else await caseCommands.add(dataset, { ...fields, id: id.trim() || randomId() });
    toasts.show(start ? 'Case saved.' : 'Case added. If it was held out, it is counted but not listed.');
  }
</script>

<FormDialog
  title={start ? 'Edit case' : 'New case'}
  variant="sheet"
  submitLabel={newer ? 'Replace their version' : 'Save case'}
  {submit}
  {onclose}
>
  {#if start && newer}
    <Notice tone="warning" alert><bdi>{newer.author}</bdi> changed this case while you were editing it:</Notice>
    <CaseChanges older={start} {newer} />
  {/if}
  <InputFields bind:form />
  <ExpectationFields bind:texts={form.expectations} retrieval />
  <FilingFields {dataset} bind:form exists={!!start} />
  <div class="columns fields">
    <WeightField bind:value={weight} />
    {#if !start}<TextField
        label="Id"
        hint="Optional. Reports name the case by it."
        maxlength={200}
        bind:value={id}
      />{/if}
  </div>
</FormDialog>
