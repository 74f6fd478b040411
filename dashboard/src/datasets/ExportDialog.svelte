<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Pane from '../ui/Pane.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import type { Option } from '../ui/types.ts';
  import { exportHref, type Form } from './api.ts';

  const FORMS: Option<Form>[] = [
    { value: 'csv', label: 'CSV, for a spreadsheet' },
    { value: 'jsonl', label: 'JSONL' },
    { value: 'json', label: 'JSON' },
    { value: 'yaml', label: 'YAML' },
    { value: 'folder', label: 'A zip with one JSON file a case' },
  ];

  let { dataset, onclose }: { dataset: string; onclose: () => void } = $props();
  let format: Form = $state('csv');
</script>

<Dialog title="Export cases" {onclose}>
  <Pane>
    <p>
      The file holds every dev case, and no held-out one. Edit it and import it again, and only what you changed is
      saved.
    </p>
    <SelectField
      label="Format"
      hint="Erasing a trace or a user does not reach the copy."
      options={FORMS}
      bind:value={format}
    />
    {#snippet footer()}
      <div class="row">
        <Button variant="primary" icon={Download} download href={exportHref(dataset, format)}>Download</Button>
      </div>
    {/snippet}
  </Pane>
</Dialog>

<style>
  .row {
    justify-content: end;
  }
</style>
