<!-- @component The model, the messages and the parameters of a prompt. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { PromptMessage } from '../api/types.ts';
  import ProviderField from '../connections/ProviderField.svelte';
  import Button from '../ui/Button.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import TextField from '../ui/TextField.svelte';
  import type { PromptForm } from './prompt-form.ts';

  const ROLES: PromptMessage['role'][] = ['system', 'developer', 'user', 'assistant'];

  let { form = $bindable() }: { form: PromptForm } = $props();
</script>

<div class="columns fields">
  <ProviderField bind:value={form.provider} />
  <TextField label="Model" placeholder="As the provider names it" required bind:value={form.model} />
</div>
{#each form.messages as message, index (message)}
  <div class="stack tight">
    <div class="row apart">
      <SelectField label="Role of message {index + 1}" hideLabel options={ROLES} bind:value={message.role} />
      <div class="row">
        {#if form.messages.length > 1}
          <Button
            variant="ghost"
            icon={Trash}
            label="Remove message {index + 1}"
            onclick={() => form.messages.splice(index, 1)}
          />
        {/if}
        {#if index === form.messages.length - 1}
          <Button
            variant="ghost"
            icon={Plus}
            label="Add message"
            onclick={() => form.messages.push({ role: 'user', content: '' })}
          />
        {/if}
      </div>
    </div>
    <TextArea
      label="Message {index + 1}"
      hideLabel
      rows={3}
      required
      placeholder={'Write a variable as {{ name }}.'}
      bind:value={message.content}
    />
  </div>
{/each}
<TextArea label="Parameters" placeholder={'Optional, such as {"temperature": 0}'} code bind:value={form.params} />
