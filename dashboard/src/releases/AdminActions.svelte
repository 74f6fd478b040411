<!-- @component The ways forward for a team that is blocked. -->
<script lang="ts">
  import Gavel from '@lucide/svelte/icons/gavel';
  import LockOpen from '@lucide/svelte/icons/lock-open';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import { plural } from '../lib/format.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import Opener from '../ui/Opener.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import { type ReleaseCheck, releaseCommands } from './api.ts';

  let { check }: { check: ReleaseCheck } = $props();
  let reason = $state('');

  const verdict = $derived(check.verdict === 'pass' ? 'block' : 'pass');

  async function override(): Promise<void> {
    await releaseCommands.override(check.id, { verdict, reason });
    reason = '';
  }

  async function unseal(): Promise<void> {
    const { caseIds } = await releaseCommands.unseal(check.id);
    const dataset = links.dataset(check.dataset, { case: caseIds[0] });
    toasts.show(`Moved ${plural(caseIds.length, 'case')} to dev.`, {
      label: 'Open the dataset',
      run: () => router.go(dataset),
    });
  }
</script>

{#if check.canUnseal}
  <Opener label="Unseal blocking cases" icon={LockOpen} needs="admin">
    {#snippet dialog(onclose)}
      <FormDialog
        title="Unseal the cases that blocked"
        submitLabel="Unseal for good"
        destructive
        submit={unseal}
        {onclose}
      >
        <p>
          The held-out cases that blocked this check move to dev. Anyone can then read and correct them, and they still
          block a release if they break.
        </p>
        <Notice tone="danger">They can never be held out again. This is logged, and the verdict stays as it is.</Notice>
      </FormDialog>
    {/snippet}
  </Opener>
{/if}
<Opener label="Override" icon={Gavel} needs="admin">
  {#snippet dialog(onclose)}
    <FormDialog
      title="Override the verdict"
      submitLabel={verdict === 'pass' ? 'Pass this release' : 'Block this release'}
      disabled={!reason.trim()}
      destructive
      submit={override}
      {onclose}
    >
      <p>
        A pipeline that asks for this check will be told that it {verdict === 'pass' ? 'passed' : 'is blocked'}. What
        the check found stays on this page.
      </p>
      <TextArea
        label="Reason"
        hint="It is logged, and shown with your name."
        rows={3}
        maxlength={2000}
        required
        bind:value={reason}
      />
    </FormDialog>
  {/snippet}
</Opener>
