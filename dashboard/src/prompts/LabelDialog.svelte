<script lang="ts">
  import { untrack } from 'svelte';
  import { toasts } from '../app/toasts.svelte.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import { promptCommands, type PromptLabel } from './api.ts';

  interface Props {
    prompt: string;
    versions: string[];
    labels: PromptLabel[];
    preset: { label?: string; version?: string };
    onclose: () => void;
  }

  let { prompt, versions, labels, preset, onclose }: Props = $props();

  let typed = $state(untrack(() => preset.label ?? 'production'));
  let version = $state(untrack(() => preset.version ?? versions[0] ?? ''));

  const label = $derived(typed.trim());
  const current = $derived(labels.find((one) => one.label === label)?.version);

  async function submit(): Promise<void> {
    await promptCommands.setLabel(prompt, label, version);
    toasts.show(`“${label}” now points to ${version}.`);
  }
</script>

<FormDialog
  title="Label a version"
  submitLabel={current ? 'Move label' : 'Set label'}
  disabled={current === version}
  {submit}
  {onclose}
>
  <div class="columns fields">
    <TextField label="Label" required pattern=".*[^\s.].*" maxlength={200} bind:value={typed} />
    <SelectField label="Version" options={versions} bind:value={version} />
  </div>
  <p class="note">
    {#if current}It points to <strong dir="auto">{current}</strong> now.{/if}
    Apps that ask for this label get the version that you choose, without being deployed again.
  </p>
</FormDialog>
