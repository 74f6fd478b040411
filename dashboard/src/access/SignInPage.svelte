<script lang="ts">
  import { router } from '../app/router.svelte.ts';
  import Problem from '../ui/Problem.svelte';
  import TextField from '../ui/TextField.svelte';
  import { accessCommands } from './api.ts';
  import Divider from './Divider.svelte';
  import Entrance from './Entrance.svelte';
  import EntranceForm from './EntranceForm.svelte';
  import { REFUSALS } from './refusals.ts';
  import SingleSignOn from './SingleSignOn.svelte';

  let { problem }: { problem: string | undefined } = $props();
  let email = $state('');
  let password = $state('');
  let key = $state('');
</script>

<Entrance title="Sign in">
  <Problem message={REFUSALS.get(router.params.refused ?? '')} />
  <SingleSignOn destination={router.hrefWith({ refused: undefined })}>
    {#snippet children(variant)}<EntranceForm
        submitLabel="Sign in"
        {variant}
        {problem}
        submit={() => accessCommands.signIn({ email, password })}
      >
        <TextField label="Email" inputmode="email" autocomplete="username" required bind:value={email} />
        <TextField
          label="Password"
          hint="Forgot it? An admin can give you a link to set a new one."
          type="password"
          autocomplete="current-password"
          required
          bind:value={password}
        />
      </EntranceForm>{/snippet}
  </SingleSignOn>
  <Divider />
  <EntranceForm submitLabel="Sign in with the key" variant="secondary" submit={() => accessCommands.signIn({ key })}>
    <TextField label="API key" hint="A developer, release or admin key." type="password" required bind:value={key} />
  </EntranceForm>
  <p class="note">
    Started the server yourself? Open the link that it printed, or run <code>goldtrace sign-in-link</code>.
  </p>
</Entrance>
