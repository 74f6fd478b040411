<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { untrack } from 'svelte';
  import type { PromptMessage, PromptVersion } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import ProviderField from '../connections/ProviderField.svelte';
  import { readObjectField, toJsonField } from '../lib/json.ts';
  import Button from '../ui/Button.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import TextField from '../ui/TextField.svelte';
  import { promptCommands } from './api.ts';

  const ROLES: PromptMessage['role'][] = ['system', 'developer', 'user', 'assistant'];

  /** A new version starts as a copy of `base`. Without one, this makes a new prompt. */
  let { base, onclose }: { base?: PromptVersion; onclose: () => void } = $props();

  const start = untrack(() => base);
  let name = $state('');
  let version = $state(start ? '' : 'v1');
  let provider = $state(start?.provider ?? '');
  let model = $state(start?.model ?? '');
  let params = $state(start && Object.keys(start.params).length ? toJsonField(start.params) : '');
  const messages: PromptMessage[] = $state(structuredClone(start?.messages) ?? [{ role: 'system', content: '' }]);

  async function submit(): Promise<void> {
    const saved = await promptCommands.addVersion(start?.name ?? name.trim(), {
      version: version.trim(),
      provider: provider || null,
      model: model.trim(),
      messages,
      params: readObjectField('Parameters', params) ?? {},
    });
    router.go(links.prompt(saved.name, saved.version));
  }
</script>

<FormDialog
  title={start ? `New version of ${start.name}` : 'New prompt'}
  variant="sheet"
  submitLabel="Save version"
  {submit}
  {onclose}
>
  {#if !start}<TextField label="Name" required pattern=".*\S.*" maxlength={200} bind:value={name} />{/if}
  <div class="columns fields">
    <TextField
      label="Version"
      hint={start && `It starts as a copy of ${start.version}.`}
      required
      bind:value={version}
    />
    <ProviderField bind:value={provider} />
    <TextField label="Model" hint="As your provider names it." required bind:value={model} />
  </div>
  {#each messages as message, index (message)}
    <div class="stack tight">
      <div class="row apart">
        <SelectField label="Role of message {index + 1}" hideLabel options={ROLES} bind:value={message.role} />
        {#if messages.length > 1}
          <Button
            variant="ghost"
            icon={Trash}
            label="Remove message {index + 1}"
            onclick={() => messages.splice(index, 1)}
          />
        {/if}
      </div>
      <TextArea label="Message {index + 1}" hideLabel rows={4} required bind:value={message.content} />
    </div>
  {/each}
  <div class="row">
    <Button icon={Plus} onclick={() => messages.push({ role: 'user', content: '' })}>Add message</Button>
  </div>
  <p class="note">
    Write a variable as <code>{'{{name}}'}</code>. A case's text fills <code>{'{{input}}'}</code>, or else follows these
    messages as the user's.
  </p>
  <TextArea
    label="Parameters"
    hint="Optional. A JSON object, for settings such as temperature."
    code
    bind:value={params}
  />
</FormDialog>
