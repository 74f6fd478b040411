<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import { queries } from '../api/queries.ts';
  import { promptCommands } from '../prompts/api.ts';
  import { nextVersion, type Prompt } from '../prompts/prompt-form.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextField from '../ui/TextField.svelte';

  interface Props {
    prompt: Prompt;
    name: string | null;
    onsaved: (name: string, version: string) => void;
    onclose: () => void;
  }

  let { prompt, name: suggested, onsaved, onclose }: Props = $props();
  let name = $state(untrack(() => suggested ?? ''));
  let typed: string | undefined = $state();

  const id = $props.id();
  const prompts = createQuery(queries.prompts);
  const existing = $derived(prompts.data?.find((one) => one.name === name.trim()));
  const version = $derived(typed ?? (prompts.data ? nextVersion(existing ? [existing.latestVersion] : []) : ''));

  async function submit(): Promise<void> {
    const saved = await promptCommands.addVersion(name.trim(), { ...prompt, version: version.trim() });
    onsaved(saved.name, saved.version);
  }
</script>

<FormDialog title="Save as version" submitLabel="Save version" {submit} {onclose}>
  <div class="columns fields">
    <TextField label="Prompt" list={id} required pattern=".*\S.*" maxlength={200} bind:value={name} />
    <TextField label="Version" required bind:value={() => version, (next) => (typed = next)} />
  </div>
  <datalist {id}>
    {#each prompts.data ?? [] as one (one.name)}<option value={one.name}></option>{/each}
  </datalist>
  <p class="note">
    {#if existing}
      It follows {existing.latestVersion}, and apps that ask for <code>latest</code> will get it. No other label moves.
    {:else}
      This makes a new prompt.
    {/if}
    A version never changes once it is saved.
  </p>
</FormDialog>
