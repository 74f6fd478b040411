<script lang="ts">
  import { untrack } from 'svelte';
  import { cache } from '../api/cache.ts';
  import { commands } from '../api/commands.ts';
  import { queries } from '../api/queries.ts';
  import type { Dataset } from '../api/types.ts';
  import { readObjectField, toJsonField } from '../lib/json.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import TextField from '../ui/TextField.svelte';

  interface Props {
    existing?: Dataset;
    onsaved?: (name: string) => void;
    onclose: () => void;
  }

  let { existing, onsaved, onclose }: Props = $props();

  const start = untrack(() => existing);
  let typedName = $state('');
  let outputSchema = $state(toJsonField(start?.outputSchema ?? null));
  let textField = $state(start?.textField ?? '');
  let minKappa = $state(String(start?.minKappa ?? ''));
  let variables = $state(toJsonField(start?.variables ?? null));

  const readDatasets = (): Promise<Dataset[]> => cache.fetchQuery({ ...queries.datasets(), staleTime: 0 });

  async function submit(): Promise<void> {
    const name = existing?.name ?? typedName.trim();
    if (!name) throw new Error('Give the dataset a name.');
    // The same request creates and replaces, so a name that is taken would lose its settings.
    if (!existing && (await readDatasets()).some((dataset) => dataset.name === name)) {
      throw new Error(`There is already a dataset called “${name}”. Choose another name.`);
    }
    await commands.saveDataset(name, {
      outputSchema: readObjectField('The output schema', outputSchema),
      textField: textField.trim() || null,
      variables: readObjectField('Default variables', variables),
      minKappa: minKappa ? Number(minKappa) : null,
    });
    await readDatasets();
    onsaved?.(name);
  }
</script>

<FormDialog
  title={existing ? 'Dataset settings' : 'New dataset'}
  submitLabel={existing ? 'Save settings' : 'Create dataset'}
  {submit}
  {onclose}
>
  {#if !existing}<TextField label="Name" required maxlength={200} bind:value={typedName} />{/if}
  <TextArea
    label="Output schema"
    hint="Optional. A JSON Schema that every answer must match before any other check."
    code
    rows={2}
    bind:value={outputSchema}
  />
  <TextField
    label="Text field"
    hint="Optional. The field of a JSON answer that phrases and word limits apply to."
    bind:value={textField}
  />
  <TextArea
    label="Default variables"
    hint="Optional. A JSON object for the prompt variables that a case does not set."
    code
    bind:value={variables}
  />
  <TextField
    label="Minimum agreement of judges"
    hint="Optional. From 0 for guessing to 1 for perfect, such as 0.6. While a judge is below it or not calibrated, a release check is incomplete."
    type="number"
    min={0}
    max={1}
    step="any"
    bind:value={minKappa}
  />
</FormDialog>
