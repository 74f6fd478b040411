<!-- @component What every draft is asked. -->
<script lang="ts">
  import { router } from '../app/router.svelte.ts';
  import Payload from '../content/Payload.svelte';
  import { asText, isJsonObject, type JsonObject, toJsonField, tryParseJson } from '../lib/json.ts';
  import Card from '../ui/Card.svelte';
  import Opener from '../ui/Opener.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import type { PlaygroundSource, SourceQuery } from './api.ts';
  import type { Bench } from './bench.svelte.ts';
  import CasePicker from './CasePicker.svelte';
  import { variablesIn } from './input-form.ts';

  let { bench, asked, source }: { bench: Bench; asked: SourceQuery; source: PlaygroundSource } = $props();
  let showsJson = $state(false);

  const input = $derived(bench.input);
  const turns = $derived.by(() => {
    const value = input.isJson ? tryParseJson(input.text) : undefined;
    return Array.isArray(value) && value.every(isJsonObject) ? value : undefined;
  });
  const wanted = $derived(variablesIn(bench.drafts.flatMap(({ form }) => form.messages.map(({ content }) => content))));
  const names = $derived([...new Set([...wanted, ...input.variables.map(({ name }) => name)])]);
  const calls = $derived(source.calls.map(({ spanId, name }, n) => ({ value: spanId, label: `${n + 1}. ${name}` })));

  const fieldOf = (name: string) => input.variables.find((field) => field.name === name);

  /** A variable without a field of its own takes the dataset's default, or is missing. */
  function setVariable(name: string, text: string): void {
    const field = fieldOf(name);
    if (!text && source.defaults?.[name] !== undefined)
      input.variables = input.variables.filter((one) => one !== field);
    else if (field) field.text = text;
    else input.variables.push({ name, text, isJson: false, ofInput: false });
  }

  function setLastTurn(all: JsonObject[], content: string): void {
    input.text = toJsonField(all.map((turn, position) => (position === all.length - 1 ? { ...turn, content } : turn)));
  }
</script>

<Card title="Input">
  {#snippet actions()}
    <Opener label={asked.case ? 'Another case' : 'Use a dev case'}>
      {#snippet dialog(onclose)}<CasePicker {bench} dataset={asked.dataset} {onclose} />{/snippet}
    </Opener>
  {/snippet}
  {#if calls.length > 1}
    <SelectField
      label="Model call"
      options={calls}
      bind:value={() => source.spanId ?? '', (span) => router.go(router.hrefWith({ span }))}
    />
  {/if}
  {#if !input.isJson}
    <TextArea
      label="User's message"
      rows={input.variables.length ? 1 : 3}
      placeholder={'It fills {{ input }}, or follows the prompt.'}
      bind:value={input.text}
    />
  {:else}
    {#if turns && !showsJson}
      {const last = $derived(turns.at(-1))}
      {const said = $derived(last?.role === 'user' && typeof last.content === 'string' ? last.content : undefined)}
      {const earlier = $derived(said === undefined ? turns : turns.slice(0, -1))}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="turns" role="group" aria-label="Conversation" tabindex="0">
        {#if earlier.length}<Payload value={earlier} lines={4} />{/if}
      </div>
      {#if said !== undefined}
        <TextArea label="User's message" bind:value={() => said, (text) => setLastTurn(turns, text)} />
      {/if}
    {:else}
      <TextArea label="Conversation" code rows={3} bind:value={input.text} />
    {/if}
    {#if turns}
      <button class="text-button" type="button" onclick={() => (showsJson = !showsJson)}>
        {showsJson ? 'Show as a conversation' : 'Edit as JSON'}
      </button>
    {/if}
  {/if}
  {#each names as name (name)}
    {const fallback = $derived(source.defaults?.[name])}
    <TextArea
      label={`{{ ${name} }}`}
      code={fieldOf(name)?.isJson}
      placeholder={fieldOf(name)
        ? ''
        : fallback === undefined
          ? 'No value yet'
          : `From the dataset: ${asText(fallback)}`}
      bind:value={() => fieldOf(name)?.text ?? '', (text) => setVariable(name, text)}
    />
  {/each}
</Card>

<style>
  .turns {
    /* Scrolled to its end, which is what the model answers. */
    display: flex;
    flex-direction: column-reverse;
    max-height: 14rem;
    overflow-y: auto;
  }
</style>
