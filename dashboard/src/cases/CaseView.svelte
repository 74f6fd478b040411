<script lang="ts">
  import SquarePen from '@lucide/svelte/icons/square-pen';
  import Pencil from '@lucide/svelte/icons/pencil';
  import { untrack } from 'svelte';
  import { cache, createAction } from '../api/cache.ts';
  import { commands } from '../api/commands.ts';
  import type { DevCase } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import Payload from '../content/Payload.svelte';
  import Button from '../ui/Button.svelte';
  import Facts from '../ui/Facts.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Opener from '../ui/Opener.svelte';
  import Time from '../ui/Time.svelte';
  import { caseCommands } from './api.ts';
  import CaseDialog from './CaseDialog.svelte';
  import { describeExpectations } from './changes.ts';
  import HistoryDialog from './HistoryDialog.svelte';

  let { dataset, devCase, onread }: { dataset: string; devCase: DevCase; onread: () => void } = $props();

  const expectations = $derived(describeExpectations(devCase.expect));
  const unreadRevision = $derived(devCase.readBy ? undefined : devCase.revision);

  async function markRead(): Promise<void> {
    await caseCommands.markRead(dataset, devCase.id);
    onread();
    await cache.invalidateQueries({ refetchType: 'none' });
  }

  $effect(() => {
    if (unreadRevision) untrack(() => markRead().catch(toasts.error));
  });

  const restore = createAction(
    () => caseCommands.change(dataset, { ids: [devCase.id], archived: false }),
    toasts.error,
  );

  async function archive(): Promise<void> {
    await commands.archiveCase(dataset, devCase.id);
    router.replace(router.hrefWith({ case: undefined }));
  }
</script>

<div class="columns">
  <div class="stack">
    <Labelled label="Input"><Payload value={devCase.input} lines={8} /></Labelled>
    {#if devCase.variables}<Labelled label="Variables"><Payload value={devCase.variables} /></Labelled>{/if}
  </div>
  <div class="stack">
    <Labelled label="Expectations">
      {#if expectations.length}<Facts facts={expectations} />{:else}<p class="note">
          None. Only the dataset's output schema can fail this case.
        </p>{/if}
    </Labelled>
    {#if devCase.knownFailure !== null}
      <Labelled label="Known failure"><Payload value={devCase.knownFailure} answer lines={6} /></Labelled>
    {/if}
  </div>
</div>
<div class="row apart">
  <p class="note">
    <code>{devCase.id}</code> · weight {devCase.weight} · {devCase.author}, <Time value={devCase.updatedAt} />
  </p>
  <div class="row">
    {#if devCase.sourceTraceId}<Button variant="ghost" href={links.trace(devCase.sourceTraceId)}>
        Source trace
      </Button>{/if}
    <Opener label="History" variant="ghost">
      {#snippet dialog(onclose)}<HistoryDialog {dataset} caseId={devCase.id} {onclose} />{/snippet}
    </Opener>
    {#if devCase.archivedAt}
      {#if session.can('edit')}<Button disabled={restore.isPending} onclick={() => restore.mutate()}>
          Restore case
        </Button>{/if}
    {:else}
      <Opener label="Archive" variant="ghost" needs="edit">
        {#snippet dialog(onclose)}
          <FormDialog title="Archive this case?" submitLabel="Archive case" submit={archive} {onclose}>
            <p>New runs and release checks leave it out. Earlier ones keep it, and you can restore it.</p>
          </FormDialog>
        {/snippet}
      </Opener>
      {#if session.can('edit')}<Button icon={SquarePen} href={links.playground({ dataset, case: devCase.id })}>
          Open in playground
        </Button>{/if}
      <Opener label="Edit case" icon={Pencil} needs="edit">
        {#snippet dialog(onclose)}<CaseDialog {dataset} existing={devCase} {onclose} />{/snippet}
      </Opener>
    {/if}
  </div>
</div>
