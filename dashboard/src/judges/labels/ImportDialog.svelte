<script lang="ts">
  import { readUpload } from '../../datasets/upload.ts';
  import Field from '../../ui/Field.svelte';
  import FormDialog from '../../ui/FormDialog.svelte';
  import { RUBRIC } from '../api.ts';
  import { labelCommands, type LabelsImported } from './api.ts';

  interface Props {
    name: string;
    onsaved: (saved: LabelsImported) => void;
    onclose: () => void;
  }

  let { name, onsaved, onclose }: Props = $props();
  let chosen: FileList | undefined = $state();

  async function submit(): Promise<void> {
    const [file] = (await readUpload([...(chosen ?? [])], false)).files;
    if (file && 'base64' in file) onsaved(await labelCommands.import(name, file));
  }
</script>

<FormDialog title="Import labels" submitLabel="Import labels" disabled={!chosen?.length} {submit} {onclose}>
  <p>
    Each row needs {#if name === RUBRIC}a <code>criterion</code>,{/if} an <code>input</code>, an <code>output</code> and
    a <code>label</code> of pass or fail. It may have a <code>labeller</code>, a <code>comment</code> and a
    <code>context</code>. If a row is wrong, nothing is saved.
  </p>
  <Field label="File" hint="CSV, TSV, JSONL, JSON or YAML.">
    {#snippet control(attributes)}
      <input {...attributes} type="file" accept=".csv,.tsv,.jsonl,.ndjson,.json,.yaml,.yml" bind:files={chosen} />
    {/snippet}
  </Field>
</FormDialog>
