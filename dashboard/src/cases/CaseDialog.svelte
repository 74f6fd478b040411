<script lang="ts">
  import { untrack } from 'svelte';
  import { commands } from '../api/commands.ts';
  import type { DevCase } from '../api/types.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import { CaseForm } from './case-form.svelte.ts';
  import ExpectationFields from './ExpectationFields.svelte';
  import FilingFields from './FilingFields.svelte';
  import InputFields from './InputFields.svelte';

  let { dataset, existing, onclose }: { dataset: string; existing?: DevCase; onclose: () => void } = $props();

  let form = $state(new CaseForm(untrack(() => existing) ?? { input: null, variables: null }));

  // Saving under an id replaces the case that has it, so a new case gets a random one.
  const randomId = (): string => `case-${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}`;

  async function submit(): Promise<void> {
    const { id = randomId(), weight = 1, split } = existing ?? {};
    const { input, variables } = form.start;
    await commands.saveCases(dataset, [{ id, weight, split, input: input ?? '', variables, ...form.read() }]);
    toasts.show(existing ? 'Case saved.' : 'Case added. If it was held out, it is counted but not listed.');
  }
</script>

<FormDialog title={existing ? 'Edit case' : 'New case'} variant="sheet" submitLabel="Save case" {submit} {onclose}>
  <InputFields bind:form />
  <ExpectationFields bind:texts={form.expectations} retrieval />
  <FilingFields bind:form exists={!!existing} />
</FormDialog>
