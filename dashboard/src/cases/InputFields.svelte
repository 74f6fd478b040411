<script lang="ts">
  import SelectField from '../ui/SelectField.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import type { CaseForm } from './case-form.svelte.ts';

  const FORMATS = [
    { value: 'text', label: 'Text' },
    { value: 'json', label: 'JSON: variables or messages' },
  ] as const;

  let { form = $bindable() }: { form: CaseForm } = $props();
</script>

<TextArea label="Input" required rows={3} code={form.inputFormat === 'json'} bind:value={form.input} />
<SelectField label="Read the input as" options={FORMATS} bind:value={form.inputFormat} />
<TextArea
  label="Variables"
  hint="Optional. A JSON object that fills the prompt's other variables."
  code
  bind:value={form.variables}
/>
