<script lang="ts">
  import Payload from '../content/Payload.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import type { PromotionForm } from './promotion-form.svelte.ts';

  const CHOICES = [
    { value: 'retrieve', label: 'Retrieve again' },
    { value: 'freeze', label: 'Freeze it' },
  ] as const;

  const CONSEQUENCES: Record<PromotionForm['context'], string> = {
    retrieve: 'Tests the search and the answer together. It needs your app as the target.',
    freeze: 'Tests the answer alone. Every run gets these documents in the variable.',
  };

  let { form = $bindable() }: { form: PromotionForm } = $props();
</script>

{#if form.draft.context}
  <div class="stack tight">
    <div class="columns fields">
      <SelectField label="Retrieved context" options={CHOICES} bind:value={form.context} />
      {#if form.context === 'freeze'}<TextField label="Variable" required bind:value={form.contextVariable} />{/if}
    </div>
    <p class="note">{CONSEQUENCES[form.context]}</p>
    {#if form.context === 'freeze'}<div class="note"><Payload value={form.draft.context.value} lines={3} /></div>{/if}
  </div>
{/if}
