<script lang="ts">
  import TextField from '../ui/TextField.svelte';
  import { accessCommands } from './api.ts';
  import Entrance from './Entrance.svelte';
  import EntranceForm from './EntranceForm.svelte';

  let { problem }: { problem: string | undefined } = $props();
  let email = $state('');
  let password = $state('');
  let key = $state('');
</script>

<Entrance title="Sign in">
  <EntranceForm submitLabel="Sign in" {problem} submit={() => accessCommands.signIn({ email, password })}>
    <TextField label="Email" inputmode="email" autocomplete="username" required bind:value={email} />
    <TextField
      label="Password"
      hint="Forgot it? An admin can give you a link to set a new one."
      type="password"
      autocomplete="current-password"
      required
      bind:value={password}
    />
  </EntranceForm>
  <p class="divider caption">or</p>
  <EntranceForm submitLabel="Sign in with the key" variant="secondary" submit={() => accessCommands.signIn({ key })}>
    <TextField label="API key" hint="A developer, release or admin key." type="password" required bind:value={key} />
  </EntranceForm>
  <p class="note">Started the server yourself? Open the link that it printed in its terminal.</p>
</Entrance>

<style>
  .divider {
    display: flex;
    align-items: center;
    gap: var(--space-3);
  }
  .divider::before,
  .divider::after {
    flex: 1;
    border-top: var(--border);
    content: '';
  }
</style>
