<!-- @component Chooses what produces the answers. -->
<script lang="ts">
  import { links } from '../../app/links.ts';
  import Notice from '../../ui/Notice.svelte';
  import Problem from '../../ui/Problem.svelte';
  import SelectField from '../../ui/SelectField.svelte';
  import TextField from '../../ui/TextField.svelte';
  import type { Option } from '../../ui/types.ts';
  import type { TargetSpec } from '../types.ts';
  import type { TargetChoice } from './choices.svelte.ts';

  const KINDS: Option<TargetSpec['kind']>[] = [
    { value: 'prompt', label: 'A prompt' },
    { value: 'endpoint', label: 'An endpoint' },
    { value: 'process', label: 'Your own process' },
  ];

  interface Props {
    choice: TargetChoice;
    label?: string;
    /** The user's code must then be named by its commit. */
    forRelease?: boolean;
    withProcess?: boolean;
  }

  let { choice, label = 'Answers from', forRelease = false, withProcess = false }: Props = $props();

  const { wanted } = $derived(choice);
  const kinds = $derived(KINDS.filter(({ value }) => withProcess || value !== 'process'));
</script>

{#snippet select(label: string, name: 'prompt' | 'version' | 'endpoint', options: (string | Option)[])}
  <SelectField {label} {options} bind:value={() => choice[name], (next) => next && (wanted[name] = next)} />
{/snippet}

<div class="stack" role="group" aria-label="{label}: target">
  <div class="choices">
    <SelectField {label} options={kinds} bind:value={() => choice.kind, (next) => (wanted.kind = next)} />
    {#if choice.kind === 'prompt' && choice.prompts.length}
      {@render select('Prompt', 'prompt', choice.prompts)}
      {@render select('Version', 'version', choice.versions)}
    {:else if choice.kind === 'endpoint' && choice.endpoints.length}
      {@render select('Endpoint', 'endpoint', choice.endpoints)}
    {/if}
  </div>
  <Problem message={choice.error?.message} />
  {#if choice.kind === 'prompt' && choice.promptList.data?.length === 0}
    <Notice tone="info">There is no prompt to test yet. <a href={links.prompts()}>Add a prompt</a> first.</Notice>
  {:else if choice.kind === 'endpoint' && choice.endpointList.data?.length === 0}
    <Notice tone="info">
      This project has no endpoint yet. An admin adds your app's address in Settings, under Providers.
    </Notice>
  {:else if choice.kind === 'endpoint'}
    <div class="columns fields">
      <TextField
        label="Commit"
        hint={forRelease
          ? 'Required. It tells one release from another.'
          : 'Optional. The code that is deployed there.'}
        required={forRelease}
        bind:value={() => wanted.commit ?? '', (next) => (wanted.commit = next)}
      />
      <TextField
        label="Fingerprint"
        hint="Optional. Such as its search index's version."
        bind:value={() => wanted.fingerprint ?? '', (next) => (wanted.fingerprint = next)}
      />
    </div>
  {/if}
</div>

<style>
  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-4);
  }
  .choices > :global(*) {
    flex: 1 1 9rem;
    min-width: 0;
  }
</style>
