<script lang="ts">
  import { untrack } from 'svelte';
  import { commands } from '../api/commands.ts';
  import { numberOf, textOf } from '../runs/form/options.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextField from '../ui/TextField.svelte';
  import type { Budget } from './api.ts';

  const DOLLARS = { type: 'number', min: 0, step: 'any' } as const;

  let { saved, onclose }: { saved: Budget; onclose: () => void } = $props();
  let daily = $state(textOf(untrack(() => saved.dailyUsd)));
  let reserve = $state(textOf(untrack(() => saved.releaseReserveUsd || null)));
  let perPerson = $state(textOf(untrack(() => saved.perPersonUsd)));

  const budget: Budget = $derived({
    dailyUsd: numberOf(daily) ?? null,
    releaseReserveUsd: daily ? Number(reserve) : 0,
    perPersonUsd: numberOf(perPerson) ?? null,
  });
</script>

<FormDialog title="Daily budget" submitLabel="Save" submit={() => commands.changeSettings({ budget })} {onclose}>
  <TextField
    label="For the project, in USD"
    hint="Runs, release checks and their judging together."
    placeholder="No limit"
    {...DOLLARS}
    bind:value={daily}
  />
  <TextField
    label="Kept for release checks, in USD"
    hint="A part of the above that runs cannot use, so that they never hold up a release."
    placeholder="None"
    {...DOLLARS}
    max={daily}
    disabled={!daily}
    bind:value={reserve}
  />
  <TextField
    label="For each person, in USD"
    hint="On runs. A key or a schedule counts as a person."
    placeholder="No limit"
    {...DOLLARS}
    bind:value={perPerson}
  />
</FormDialog>
