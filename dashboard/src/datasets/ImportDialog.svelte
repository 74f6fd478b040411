<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text';
  import Folder from '@lucide/svelte/icons/folder';
  import { createQuery, keepPreviousData } from '@tanstack/svelte-query';
  import type { Split } from '../api/types.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import { splitList } from '../cases/expectations.ts';
  import { formatCount, plural } from '../lib/format.ts';
  import { createSettled } from '../lib/settled.svelte.ts';
  import Button from '../ui/Button.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Problem from '../ui/Problem.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import { importCases, type ImportRequest, previewImport } from './api.ts';
  import ImportColumns from './ImportColumns.svelte';
  import ImportFindings from './ImportFindings.svelte';
  import ImportSample from './ImportSample.svelte';
  import { readUpload, type Upload } from './upload.ts';

  const SPLITS = [
    { value: '', label: 'Automatic: seal about 30%' },
    { value: 'dev', label: 'Dev' },
    { value: 'held-out', label: 'Held-out' },
  ] as const;

  let { dataset, onclose }: { dataset: string; onclose: () => void } = $props();

  let filePicker: HTMLInputElement;
  let folderPicker: HTMLInputElement;
  let upload: Upload | undefined = $state.raw();
  let chosenAt = $state(0);
  let problem = $state('');
  let mapping: Record<string, string> = $state.raw({});
  let split: Split | '' = $state('');
  let tags = $state('');

  const settledTags = createSettled(() => tags);
  const options = $derived({ mapping, split: split || undefined, tags: splitList(settledTags.current, ',') });
  const body: ImportRequest = $derived({ files: upload?.files ?? [], format: upload?.format, ...options });

  // The files are too large for a key, so the moment of their choice stands for them.
  const query = createQuery(() => ({
    queryKey: ['import', dataset, chosenAt, options],
    queryFn: () => previewImport(dataset, body),
    enabled: !!upload,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  }));
  const preview = $derived(upload && !query.error ? query.data : undefined);
  const toSave = $derived(preview && !preview.problemCount ? preview.added + preview.changed : 0);

  async function choose({ currentTarget: picker }: { currentTarget: HTMLInputElement }): Promise<void> {
    const chosen = [...(picker.files ?? [])];
    if (!chosen.length) return;
    // So that the same file can be chosen again once it is corrected.
    picker.value = '';
    [upload, problem] = [undefined, ''];
    try {
      upload = await readUpload(chosen, picker === folderPicker);
      [mapping, chosenAt] = [{}, performance.now()];
    } catch (error) {
      problem = (error as Error).message;
    }
  }

  async function submit(): Promise<void> {
    const { added, changed } = await importCases(dataset, { ...body, revision: preview?.revision }).catch(
      (error: unknown) => {
        void query.refetch();
        throw error;
      },
    );
    upload = undefined;
    toasts.show(`${plural(added, 'case')} added, ${formatCount(changed)} changed.`);
  }
</script>

<FormDialog
  title="Import cases"
  variant="sheet"
  submitLabel={toSave ? `Import ${plural(toSave, 'case')}` : 'Import'}
  disabled={!toSave || query.isFetching || tags !== settledTags.current}
  {submit}
  {onclose}
>
  <div class="source stack tight">
    <p>
      <strong dir="auto">{upload?.name ?? 'CSV, JSONL, JSON or YAML, or a folder with one JSON file a case'}</strong>
    </p>
    <p class="note">Nothing is saved until you have seen the preview, and then it is all or nothing.</p>
    <div class="row">
      <Button icon={FileText} onclick={() => filePicker.click()}>Choose a file</Button>
      <Button icon={Folder} onclick={() => folderPicker.click()}>Choose a folder</Button>
    </div>
    <input
      bind:this={filePicker}
      type="file"
      accept=".csv,.tsv,.jsonl,.ndjson,.json,.yaml,.yml,.zip"
      hidden
      onchange={choose}
    />
    <input bind:this={folderPicker} type="file" webkitdirectory hidden onchange={choose} />
  </div>
  <Problem message={problem} />

  {#if upload}
    <Loaded {query}>
      {#snippet children(found)}
        <div class="stack" aria-busy={query.isFetching}>
          <ImportFindings preview={found} />
          <ImportColumns preview={found} chosen={mapping} onmap={(changes) => (mapping = { ...mapping, ...changes })} />
          <ImportSample preview={found} />
        </div>
      {/snippet}
    </Loaded>
    <div class="columns fields">
      <SelectField
        label="Split"
        hint="For new cases that name none. Held-out ones are never shown again."
        options={SPLITS}
        bind:value={split}
      />
      <TextField label="Add tags" hint="To every case." placeholder="Comma-separated" bind:value={tags} />
    </div>
  {:else}
    <p class="note">
      A table needs a column <code>input</code>. It may also have <code>id</code>, <code>tags</code>,
      <code>weight</code>,
      <code>split</code>, and expectations such as <code>mustInclude</code> or <code>rubric</code>. You can map columns
      with other names.
    </p>
  {/if}
</FormDialog>

<style>
  .source {
    padding: var(--space-4);
    border: var(--border);
    border-radius: var(--radius-lg);
    background: var(--color-sunken);
  }
  [aria-busy='true'] {
    opacity: 0.6;
  }
</style>
