<script lang="ts">
  import FormDialog from '../ui/FormDialog.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import { accessCommands, type IssuedLink, type Role } from './api.ts';
  import { ROLE_NAMES, ROLES } from './roles.ts';

  let { onclose, onissued }: { onclose: () => void; onissued: (title: string, link: IssuedLink) => void } = $props();
  let email = $state('');
  let role: Role = $state('reviewer');

  async function submit(): Promise<void> {
    const invitation = await accessCommands.invite({ email, role });
    onissued(`Invitation for ${invitation.email}`, invitation);
  }
</script>

<FormDialog title="Invite someone" submitLabel="Create link" {submit} {onclose}>
  <TextField
    label="Email"
    hint="They will sign in with it. You pass the link on yourself."
    inputmode="email"
    required
    bind:value={email}
  />
  <SelectField label="Role" hint={ROLES[role]} options={ROLE_NAMES} bind:value={role} />
</FormDialog>
