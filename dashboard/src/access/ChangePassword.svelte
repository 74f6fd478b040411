<script lang="ts">
  import LockKeyhole from '@lucide/svelte/icons/lock-keyhole';
  import { toasts } from '../app/toasts.svelte.ts';
  import Button from '../ui/Button.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextField from '../ui/TextField.svelte';
  import { accessCommands } from './api.ts';
  import NewPassword from './NewPassword.svelte';

  let { email }: { email: string } = $props();
  let open = $state(false);
  let currentPassword = $state('');
  let password = $state('');

  function onclose(): void {
    [open, currentPassword, password] = [false, '', ''];
  }

  async function submit(): Promise<void> {
    await accessCommands.changePassword({ currentPassword, password });
    toasts.show('Your password is changed, and you are signed out everywhere else.');
  }
</script>

<Button variant="ghost" icon={LockKeyhole} label="Change password" onclick={() => (open = true)} />
{#if open}
  <FormDialog title="Change the password of {email}" submitLabel="Save password" {submit} {onclose}>
    <TextField
      label="Current password"
      type="password"
      autocomplete="current-password"
      required
      bind:value={currentPassword}
    />
    <NewPassword bind:value={password} />
  </FormDialog>
{/if}
