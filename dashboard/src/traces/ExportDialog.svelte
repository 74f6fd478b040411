<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { session } from '../app/session.svelte.ts';
  import { type Params, withParams } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import Checkbox from '../ui/Checkbox.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Pane from '../ui/Pane.svelte';

  let { filters, onclose }: { filters: Params; onclose: () => void } = $props();
  let withSpans = $state(false);

  // A plain link, so that the browser streams the file to disk.
  const href = (options: Params): string =>
    withParams('api/trace-export', { project: String(session.projectId), ...options, ...filters });
</script>

<Dialog title="Export traces" {onclose}>
  <Pane>
    <p>
      The file holds every trace {Object.keys(filters).length ? 'that matches the filters' : 'of this project'}, one to
      a line.
    </p>
    <Checkbox label="Include every span" hint="With its content. Only JSONL can hold them." bind:checked={withSpans} />
    {#snippet footer()}
      <div class="row">
        {#if !withSpans}<Button icon={Download} download href={href({ format: 'csv' })}>CSV</Button>{/if}
        <Button
          variant="primary"
          icon={Download}
          download
          href={href({ format: 'jsonl', spans: withSpans ? 'true' : undefined })}
        >
          JSONL
        </Button>
      </div>
    {/snippet}
  </Pane>
</Dialog>

<style>
  .row {
    justify-content: end;
  }
</style>
