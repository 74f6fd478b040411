<script lang="ts">
  import { accessCommands } from './api.ts';
  import Entrance from './Entrance.svelte';
  import EntranceForm from './EntranceForm.svelte';
  import NewPassword from './NewPassword.svelte';

  let { token }: { token: string } = $props();
  let password = $state('');
</script>

<Entrance title="Set a new password">
  <EntranceForm
    submitLabel="Save and sign in"
    destination="#/"
    submit={() => accessCommands.resetPassword({ token, password })}
  >
    <NewPassword more="You will be signed out everywhere else." bind:value={password} />
  </EntranceForm>
</Entrance>
