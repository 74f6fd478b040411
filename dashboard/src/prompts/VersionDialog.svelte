<script lang="ts">
  import { untrack } from 'svelte';
  import type { PromptVersion } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextField from '../ui/TextField.svelte';
  import { promptCommands } from './api.ts';
  import { fromForm, nextVersion, toForm } from './prompt-form.ts';
  import PromptFields from './PromptFields.svelte';

  interface Props {
    /** A new version starts as a copy of it. Without one, this makes a new prompt. */
    base?: PromptVersion;
    /** The names that are taken, newest first. */
    versions?: string[];
    onclose: () => void;
  }

  let { base, versions = [], onclose }: Props = $props();

  const start = untrack(() => base);
  let name = $state('');
  let version = $state(untrack(() => nextVersion(versions)));
  let form = $state(toForm(start));

  async function submit(): Promise<void> {
    const saved = await promptCommands.addVersion(start?.name ?? name.trim(), {
      version: version.trim(),
      ...fromForm(form),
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
  <TextField label="Version" hint={start && `It starts as a copy of ${start.version}.`} required bind:value={version} />
  <PromptFields bind:form />
  <p class="note">
    A case's text fills <code>{'{{input}}'}</code>, or else follows these messages as the user's.
  </p>
</FormDialog>
