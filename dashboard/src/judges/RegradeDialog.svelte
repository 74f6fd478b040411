<script lang="ts">
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { numberOf } from '../runs/form/options.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import { judgeCommands } from './api.ts';
  import CostCapField from '../runs/form/CostCapField.svelte';

  let { runId, onclose }: { runId: string; onclose: () => void } = $props();
  let cap = $state('');

  async function submit(): Promise<void> {
    router.go(links.run((await judgeCommands.regrade(runId, numberOf(cap))).id));
  }
</script>

<FormDialog title="Grade these answers again" submitLabel="Start grading" {submit} {onclose}>
  <p>
    A new run grades the stored answers by today's expectations and judges. Only judges are called, and this run stays
    as it is. A case whose input has changed is left out.
  </p>
  <CostCapField bind:value={cap} />
</FormDialog>
