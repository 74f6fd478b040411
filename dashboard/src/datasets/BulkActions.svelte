<script lang="ts">
  import { createAction } from '../api/cache.ts';
  import type { DevCase } from '../api/types.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import { type CaseChanges, caseCommands } from '../cases/api.ts';
  import { splitList } from '../cases/expectations.ts';
  import WeightField from '../cases/WeightField.svelte';
  import { plural } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Opener from '../ui/Opener.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';

  let { dataset, cases, ondone }: { dataset: string; cases: DevCase[]; ondone: () => void } = $props();

  let added = $state('');
  let removed = $state('');
  let weight = $state('1');

  const these = $derived(plural(cases.length, 'case'));
  const theirTags = $derived([...new Set(cases.flatMap(({ tags }) => tags))].sort());

  async function change(changes: Omit<CaseChanges, 'ids'>, done: string): Promise<void> {
    const { changed } = await caseCommands.change(dataset, { ids: cases.map(({ id }) => id), ...changes });
    toasts.show(`${plural(changed, 'case')} ${done}.`);
    ondone();
  }

  const retag = (): Promise<void> =>
    change({ addTags: splitList(added, ','), removeTags: removed ? [removed] : [] }, 'changed');
  const setArchived = createAction(
    (archived: boolean) => change({ archived }, archived ? 'archived' : 'restored'),
    toasts.error,
  );
</script>

<div class="row" role="group" aria-label="Selected cases">
  {#if cases.some(({ archivedAt }) => archivedAt)}
    <Button disabled={setArchived.isPending} onclick={() => setArchived.mutate(false)}>Restore</Button>
  {:else}
    <Opener label="Tag">
      {#snippet dialog(onclose)}
        <FormDialog
          title="Tag {these}"
          submitLabel="Save tags"
          disabled={!added.trim() && !removed}
          submit={retag}
          {onclose}
        >
          <TextField label="Add tags" placeholder="Comma-separated" bind:value={added} />
          {#if theirTags.length}<SelectField
              label="Remove a tag"
              options={[{ value: '', label: 'None' }, ...theirTags]}
              bind:value={removed}
            />{/if}
        </FormDialog>
      {/snippet}
    </Opener>
    <Opener label="Set weight">
      {#snippet dialog(onclose)}
        <FormDialog
          title="Weight of {these}"
          submitLabel="Save weight"
          submit={() => change({ weight: Number(weight) }, 'changed')}
          {onclose}
        >
          <WeightField bind:value={weight} />
        </FormDialog>
      {/snippet}
    </Opener>
    <Button disabled={setArchived.isPending} onclick={() => setArchived.mutate(true)}>Archive</Button>
  {/if}
</div>
