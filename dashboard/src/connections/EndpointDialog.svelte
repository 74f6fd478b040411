<script lang="ts">
  import { untrack } from 'svelte';
  import Checkbox from '../ui/Checkbox.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import TextField from '../ui/TextField.svelte';
  import { connectionCommands, type EndpointInfo } from './api.ts';
  import { newName, parseHeaders } from './forms.ts';
  import RateField from './RateField.svelte';

  let {
    existing,
    taken = [],
    onclose,
  }: { existing?: EndpointInfo; taken?: EndpointInfo[]; onclose: () => void } = $props();

  const form = $state(
    untrack(() => ({
      name: '',
      url: existing?.url ?? '',
      keepUrl: true,
      keepHeaders: true,
      headers: '',
      timeoutSeconds: String(existing?.timeoutSeconds ?? 60),
      concurrency: String(existing?.concurrency ?? 8),
      rate: String(existing?.requestsPerMinute ?? ''),
    })),
  );
  const storedHeaders = $derived(existing?.headerNames.join(', '));
  const sameUrl = $derived(form.url.trim() === existing?.url);
  const keepsUrl = $derived(existing?.urlHasHiddenParts && form.keepUrl);
  const keepsHeaders = $derived(storedHeaders && sameUrl && form.keepHeaders);
  const headersHint = $derived(
    storedHeaders && !sameUrl ? `The URL has changed, so enter these again: ${storedHeaders}.` : 'One on each line.',
  );

  const submit = (): Promise<unknown> =>
    connectionCommands.putEndpoint(existing?.name ?? newName(form.name, taken), {
      url: keepsUrl ? undefined : form.url.trim(),
      headers: keepsHeaders ? undefined : parseHeaders(form.headers),
      timeoutSeconds: Number(form.timeoutSeconds),
      concurrency: Number(form.concurrency),
      requestsPerMinute: Number(form.rate) || null,
    });
</script>

<FormDialog
  title={existing ? `Edit “${existing.name}”` : 'New endpoint'}
  submitLabel="Save endpoint"
  {submit}
  {onclose}
>
  {#if !existing}
    <TextField label="Name" hint="Runs choose it by this name." required bind:value={form.name} />
  {/if}
  {#if existing?.urlHasHiddenParts}
    <Checkbox
      label="Keep the stored URL"
      hint="It has a login or a query that is not shown."
      bind:checked={form.keepUrl}
    />
  {/if}
  {#if !keepsUrl}
    <TextField
      label="URL"
      hint="It gets a POST with the JSON fields “input” and “variables”, and replies with “output”."
      type="url"
      placeholder="https://app.example.com/answer"
      required
      bind:value={form.url}
    />
  {/if}
  {#if storedHeaders && sameUrl}
    <Checkbox label="Keep the stored headers" hint={storedHeaders} bind:checked={form.keepHeaders} />
  {/if}
  {#if !keepsHeaders}
    <TextArea
      label="Headers"
      hint={headersHint}
      placeholder="Authorization: Bearer …"
      autocomplete="off"
      code
      rows={2}
      bind:value={form.headers}
    />
  {/if}
  <div class="columns" style:--column-width="10rem">
    <TextField
      label="Timeout in seconds"
      type="number"
      min={0.1}
      max={3600}
      step="any"
      required
      bind:value={form.timeoutSeconds}
    />
    <TextField label="Requests at once" type="number" min={1} max={1000} required bind:value={form.concurrency} />
  </div>
  <RateField bind:value={form.rate} />
</FormDialog>
