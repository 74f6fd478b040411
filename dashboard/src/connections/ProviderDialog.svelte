<script lang="ts">
  import { untrack } from 'svelte';
  import Checkbox from '../ui/Checkbox.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import { connectionCommands, type ProviderInfo } from './api.ts';
  import { KINDS, newName } from './forms.ts';
  import RateField from './RateField.svelte';

  let {
    existing,
    taken = [],
    onclose,
  }: { existing?: ProviderInfo; taken?: ProviderInfo[]; onclose: () => void } = $props();

  const kinds = (['openai', 'anthropic'] as const).map((value) => ({ value, label: KINDS[value].label }));
  const form = $state(
    untrack(() => ({
      name: '',
      kind: existing?.kind ?? 'openai',
      baseUrl: existing && existing.baseUrl !== KINDS[existing.kind].defaultUrl ? existing.baseUrl : '',
      keep: true,
      apiKey: '',
      rate: String(existing?.requestsPerMinute ?? ''),
    })),
  );
  const baseUrl = $derived(form.baseUrl.trim() || KINDS[form.kind].defaultUrl);
  const canKeep = $derived(existing?.hasKey && existing.baseUrl === baseUrl);
  const keeps = $derived(canKeep && form.keep);
  const keyHint = $derived(
    existing?.hasKey && !canKeep
      ? 'The stored key stays with the old URL, so enter it again.'
      : 'A local server may need none.',
  );

  const submit = (): Promise<unknown> =>
    connectionCommands.putProvider(existing?.name ?? newName(form.name, taken), {
      kind: form.kind,
      baseUrl,
      apiKey: keeps ? undefined : form.apiKey.trim() || null,
      requestsPerMinute: Number(form.rate) || null,
    });
</script>

<FormDialog
  title={existing ? `Edit “${existing.name}”` : 'New provider'}
  submitLabel="Save provider"
  {submit}
  {onclose}
>
  {#if !existing}
    <TextField label="Name" hint="Prompt versions choose it by this name." required bind:value={form.name} />
  {/if}
  <SelectField label="Kind" options={kinds} bind:value={form.kind} />
  <TextField label="Base URL" type="url" placeholder={KINDS[form.kind].defaultUrl} bind:value={form.baseUrl} />
  {#if canKeep}
    <Checkbox label="Keep the stored key" hint="Turn this off to replace or remove it." bind:checked={form.keep} />
  {/if}
  {#if !keeps}
    <TextField
      label="API key"
      hint={keyHint}
      type="password"
      autocomplete="new-password"
      required={baseUrl === KINDS[form.kind].defaultUrl}
      bind:value={form.apiKey}
    />
  {/if}
  <RateField bind:value={form.rate} />
</FormDialog>
