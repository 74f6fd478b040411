<script lang="ts">
  import { commands } from '../api/commands.ts';
  import type { CreatedKey, Scope } from '../api/types.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';

  const SCOPES: Record<Scope, string> = {
    feedback: 'Sends feedback only. Safe in a browser.',
    ingest: 'Sends traces and feedback, and fetches prompts. For your app.',
    developer: 'Also reads, reviews, edits datasets and prompts, and starts dev runs.',
    release: 'What a developer key does, and release checks. For a pipeline.',
    admin: 'Everything, including keys.',
  };

  let { onclose, oncreated }: { onclose: () => void; oncreated: (key: CreatedKey) => void } = $props();
  let name = $state('');
  let scope: Scope = $state('ingest');

  const submit = async (): Promise<void> => oncreated(await commands.createKey({ name: name.trim(), scope }));
</script>

<FormDialog title="New key" submitLabel="Create key" {submit} {onclose}>
  <TextField label="Name" hint="Say where it will be used." required maxlength={200} bind:value={name} />
  <SelectField label="Scope" hint={SCOPES[scope]} options={Object.keys(SCOPES) as Scope[]} bind:value={scope} />
</FormDialog>
