<script lang="ts">
  import { untrack } from 'svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import FormDialog from '../../ui/FormDialog.svelte';
  import Labelled from '../../ui/Labelled.svelte';
  import SelectField from '../../ui/SelectField.svelte';
  import TextArea from '../../ui/TextArea.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { KINDS } from '../kinds.ts';
  import { type Webhook, webhookCommands, type WebhookWithSecret } from './api.ts';
  import { FORMATS } from './looks.ts';

  interface Props {
    existing?: Webhook;
    onclose: () => void;
    oncreated?: (webhook: WebhookWithSecret) => void;
  }

  let { existing, onclose, oncreated }: Props = $props();

  const form = $state(
    untrack(() => ({
      name: existing?.name ?? '',
      url: '',
      format: existing?.format ?? 'json',
      everyKind: !existing?.kinds.length,
      kinds: existing?.kinds ?? [],
      subjects: existing?.subjects.join('\n') ?? '',
    })),
  );
  const formats = Object.entries(FORMATS).map(([value, label]) => ({ value: value as Webhook['format'], label }));

  async function submit(): Promise<void> {
    if (!form.everyKind && !form.kinds.length) throw new Error('Choose at least one kind of alert.');
    const fields = {
      name: form.name,
      url: form.url.trim() || undefined,
      format: form.format,
      kinds: form.everyKind ? [] : form.kinds,
      subjects: form.subjects.split('\n').flatMap((line) => line.trim().replace(/:\s*/, ':') || []),
    };
    if (existing) await webhookCommands.change(existing.id, fields);
    else {
      const created = await webhookCommands.create(fields);
      oncreated?.(created);
    }
  }
</script>

<FormDialog title={existing ? `Edit “${existing.name}”` : 'New webhook'} submitLabel="Save webhook" {submit} {onclose}>
  <TextField label="Name" required maxlength={200} bind:value={form.name} />
  <TextField
    label="URL"
    hint={existing
      ? `Leave it empty to keep the one at ${existing.origin}.`
      : 'It is encrypted. Only its host is shown again.'}
    type="url"
    required={!existing}
    bind:value={form.url}
  />
  <SelectField
    label="Format"
    hint="Choose Slack for an incoming webhook of Slack."
    options={formats}
    bind:value={form.format}
  />
  <Checkbox label="Every kind of alert" hint="Reminders too." bind:checked={form.everyKind} />
  {#if !form.everyKind}
    <Labelled label="Kinds">
      <div class="columns kinds">
        {#each Object.entries(KINDS) as [kind, { look }] (kind)}
          <label class="row"><input type="checkbox" value={kind} bind:group={form.kinds} />{look.label}</label>
        {/each}
      </div>
    </Labelled>
  {/if}
  <TextArea
    label="Only about"
    hint="One feature:, prompt:, dataset: or judge: on each line, with its name. Leave it empty for everything."
    placeholder="feature:summary"
    code
    rows={2}
    bind:value={form.subjects}
  />
</FormDialog>

<style>
  .kinds {
    --column-width: 12rem;
    gap: var(--space-2);
  }
  input {
    accent-color: var(--color-accent);
  }
</style>
