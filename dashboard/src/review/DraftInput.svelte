<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import { CaseForm } from '../cases/case-form.svelte.ts';
  import InputFields from '../cases/InputFields.svelte';
  import Payload from '../content/Payload.svelte';

  let { form = $bindable() }: { form: CaseForm } = $props();
  // An edit from an earlier visit must not hide behind the original.
  const original = new CaseForm(form.start);
  let editing = $state(form.input !== original.input || form.variables !== original.variables);
</script>

{#if form.start.input === null}
  <p class="note">This trace holds nothing that the user supplied. Write the input of the case.</p>
  <InputFields bind:form />
{:else if editing}
  <InputFields bind:form />
{:else}
  <div class="draft">
    <div class="row apart">
      <h3>Input to replay</h3>
      <button type="button" class="text-button" aria-label="Edit the input" onclick={() => (editing = true)}>
        <Pencil size={12} />Edit
      </button>
    </div>
    <Payload value={form.start.input} lines={2} />
    {#if form.start.variables}<Payload value={form.start.variables} lines={2} />{/if}
  </div>
{/if}

<style>
  .draft {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
    font-size: var(--text-sm);
  }
  h3 {
    font-weight: var(--weight-medium);
  }
  button {
    display: flex;
    align-items: center;
    gap: var(--space-1);
  }
</style>
