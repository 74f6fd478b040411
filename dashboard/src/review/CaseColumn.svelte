<script lang="ts">
  import UserRound from '@lucide/svelte/icons/user-round';
  import { session } from '../app/session.svelte.ts';
  import { plural } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import Pane from '../ui/Pane.svelte';
  import type { Entry } from './api.ts';
  import Column from './Column.svelte';
  import { faultOf, groupOf } from './labels.ts';
  import PromoteForm from './PromoteForm.svelte';
  import type { ReviewQueue } from './queue.svelte.ts';

  let { queue, entry }: { queue: ReviewQueue; entry: Entry } = $props();
  let form: PromoteForm | undefined = $state();
  let chosen: boolean | undefined = $state();

  // One case does not stand for the different questions of an outage or a broken schema.
  const withGroup = $derived(queue.groupSize > 1 && (chosen ?? !faultOf(entry)));
  const others = $derived(plural(queue.groupSize - 1, 'similar trace'));

  export const press = (key: string): void => form?.press(key);
</script>

{#snippet group()}
  {#if queue.groupSize > 1}
    <label class="row note">
      <input type="checkbox" bind:checked={() => withGroup, (value) => (chosen = value)} />
      Promoting also closes {others}
    </label>
  {/if}
{/snippet}

<Column label="Case" raised>
  {#snippet header()}<h2>What would a good answer do?</h2>{/snippet}
  {#if !session.can('edit')}
    <Pane><p class="note">You can read the queue. Promoting and dismissing need the reviewer role.</p></Pane>
  {:else if queue.claim.refusal}
    <Pane><Notice tone="info" icon={UserRound} alert>{queue.claim.refusal}</Notice></Pane>
  {:else}
    <PromoteForm
      bind:this={form}
      traceId={entry.traceId}
      groupId={groupOf(entry)}
      keyed
      answer={queue.sampling ? 'good' : undefined}
      closing={withGroup ? queue.wholeGroup : undefined}
      onsending={queue.promoting}
      onsettled={queue.settled}
      remark={group}
    >
      {#snippet alternative()}
        <Button shortcut="D" onclick={() => queue.dismiss(false)}>Dismiss</Button>
        {#if queue.groupSize > 1}
          <Button shortcut="A" onclick={() => queue.dismiss(true)}>Dismiss all</Button>
        {/if}
      {/snippet}
    </PromoteForm>
  {/if}
</Column>

<style>
  label {
    flex-wrap: nowrap;
  }
  input {
    accent-color: var(--color-accent);
  }
</style>
