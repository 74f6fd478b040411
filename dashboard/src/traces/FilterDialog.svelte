<script lang="ts">
  import { untrack } from 'svelte';
  import { router } from '../app/router.svelte.ts';
  import type { Params } from '../lib/url.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextField from '../ui/TextField.svelte';
  import { CHIP_FILTERS, FILTER_LABELS, isTimeFilter } from './filters.ts';

  let { filters, onclose }: { filters: Params; onclose: () => void } = $props();

  /** The viewer's wall-clock time, as a `datetime-local` field wants it. */
  function toLocalField(instant: string): string {
    const date = new Date(instant);
    return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? '';
  }

  const fields = $state(
    CHIP_FILTERS.map((name) => {
      const value = untrack(() => filters[name]) ?? '';
      return { name, value: isTimeFilter(name) ? toLocalField(value) : value };
    }),
  );

  async function submit(): Promise<void> {
    const entries = fields.map(({ name, value }) => [
      name,
      value && isTimeFilter(name) ? new Date(value).toISOString() : value.trim(),
    ]);
    router.go(router.hrefWith(Object.fromEntries(entries)));
  }
</script>

<FormDialog title="Filter traces" submitLabel="Apply" {submit} {onclose}>
  {#each [false, true] as times (times)}
    <div class="columns" style:--column-width="13rem">
      {#each fields.filter(({ name }) => isTimeFilter(name) === times) as field (field.name)}
        <TextField
          label={FILTER_LABELS[field.name]}
          type={times ? 'datetime-local' : 'text'}
          bind:value={field.value}
        />
      {/each}
    </div>
  {/each}
  <p class="note">Text must match exactly. Times are in {Intl.DateTimeFormat().resolvedOptions().timeZone}.</p>
</FormDialog>
