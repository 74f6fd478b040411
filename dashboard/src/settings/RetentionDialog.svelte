<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import { commands } from '../api/commands.ts';
  import { queries } from '../api/queries.ts';
  import { plural } from '../lib/format.ts';
  import { hoursAgo } from '../lib/local-time.ts';
  import { createSettled } from '../lib/settled.svelte.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import TextField from '../ui/TextField.svelte';

  const MOST_DAYS = 36_500;

  let { saved, onclose }: { saved: number | null; onclose: () => void } = $props();
  let typed = $state(String(untrack(() => saved) ?? ''));

  const days = $derived(typed ? Number(typed) : null);
  const settled = createSettled(() => (days !== null && days >= 1 && days <= MOST_DAYS ? days : 0));
  const to = $derived(hoursAgo(24 * settled.current));
  const older = createQuery(() => ({
    ...queries.allMetrics({ groupBy: 'environment', to }),
    enabled: settled.current > 0,
  }));
  const doomed = $derived(settled.current === days ? older.data?.reduce((sum, row) => sum + row.traces, 0) : undefined);
</script>

<FormDialog
  title="Retention"
  submitLabel={days === null ? 'Keep for ever' : 'Delete older traces'}
  destructive={days !== null}
  submit={() => commands.changeSettings({ retentionDays: days })}
  {onclose}
>
  <TextField
    label="Days to keep traces"
    hint="Leave it empty to keep them for ever."
    type="number"
    min={1}
    max={MOST_DAYS}
    bind:value={typed}
  />
  {#if days !== null}
    <Notice tone="danger">
      Traces older than {plural(days, 'day')} are deleted at once, with their feedback, and this cannot be undone. Cases stay.
      {#if doomed !== undefined}<strong>That is {plural(doomed, 'trace')} now.</strong>{/if}
    </Notice>
  {/if}
</FormDialog>
