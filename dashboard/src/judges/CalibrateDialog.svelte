<script lang="ts">
  import { plural } from '../lib/format.ts';
  import CostCapField from '../runs/form/CostCapField.svelte';
  import { numberOf } from '../runs/form/options.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import { type Judge, judgeCommands } from './api.ts';

  /** `awaiting` is unknown after a change of model, when earlier verdicts are replaced too. */
  let { judge, awaiting, onclose }: { judge: Judge; awaiting: number | undefined; onclose: () => void } = $props();
  let cap = $state('');

  const submit = (): Promise<unknown> => judgeCommands.calibrate(judge.name, numberOf(cap));
</script>

<FormDialog title="Calibrate version {judge.version}" submitLabel="Start calibrating" {submit} {onclose}>
  <p>
    <bdi>{judge.model}</bdi> judges
    {awaiting ? plural(awaiting, 'labelled output') : 'each labelled output that lacks its verdict'}, at one call each.
  </p>
  <CostCapField hint="At the cap it stops and keeps its verdicts. Calibrate again to go on." bind:value={cap} />
</FormDialog>
