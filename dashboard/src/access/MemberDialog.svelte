<script lang="ts">
  import { untrack } from 'svelte';
  import { createAction } from '../api/cache.ts';
  import { session } from '../app/session.svelte.ts';
  import Button from '../ui/Button.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Problem from '../ui/Problem.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import { accessCommands, type IssuedLink, type Member, refreshSession } from './api.ts';
  import { ROLE_NAMES, ROLES } from './roles.ts';

  interface Props {
    member: Member;
    onclose: () => void;
    onissued: (title: string, link: IssuedLink) => void;
  }

  let { member, onclose, onissued }: Props = $props();
  let role = $state(untrack(() => member.role));
  let removing = $state(false);

  const reset = createAction(async () => {
    onissued(`Password reset for ${member.name}`, await accessCommands.issueReset(member.userId));
    onclose();
  });

  async function submit(): Promise<void> {
    const { userId, email } = member;
    await (removing ? accessCommands.removeMember(userId) : accessCommands.changeRole(userId, role));
    if (email === session.current?.email) await refreshSession();
  }
</script>

<FormDialog
  title={removing ? `Remove ${member.name}?` : member.name}
  submitLabel={removing ? 'Remove member' : 'Save role'}
  destructive={removing}
  {submit}
  {onclose}
>
  {#if removing}
    <p>They lose access to this project at once. Their cases stay, and so do any keys that they made.</p>
  {:else}
    <SelectField label="Role" hint={ROLES[role]} options={ROLE_NAMES} bind:value={role} />
    <div class="row">
      <Button disabled={reset.isPending} onclick={() => reset.mutate()}>Password reset link</Button>
      <Button onclick={() => (removing = true)}>Remove…</Button>
    </div>
    <Problem message={reset.error?.message} />
  {/if}
</FormDialog>
