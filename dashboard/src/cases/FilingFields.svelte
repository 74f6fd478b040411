<script lang="ts">
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import type { CaseForm } from './case-form.svelte.ts';

  const SPLITS = [
    { value: '', label: 'Automatic' },
    { value: 'dev', label: 'Dev' },
    { value: 'held-out', label: 'Held-out' },
  ] as const;

  const CONSEQUENCES: Record<CaseForm['split'], string> = {
    '': 'About 30% of cases are held out: sealed, and never shown again.',
    dev: 'A dev case can be read, edited and run at any time.',
    'held-out': 'It will be sealed: only release checks run it, and it is never shown again.',
  };

  /** A case that exists keeps its split. */
  let { form = $bindable(), exists = false }: { form: CaseForm; exists?: boolean } = $props();
</script>

<div class="stack tight">
  <div class="columns fields">
    <TextField label="Tags" placeholder="Comma-separated" bind:value={form.tags} />
    {#if !exists}<SelectField label="Split" options={SPLITS} bind:value={form.split} />{/if}
  </div>
  {#if !exists}<p class="note">{CONSEQUENCES[form.split]}</p>{/if}
</div>
