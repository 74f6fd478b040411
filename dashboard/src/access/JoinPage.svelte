<script lang="ts">
  import { router } from '../app/router.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Problem from '../ui/Problem.svelte';
  import TextField from '../ui/TextField.svelte';
  import { accessCommands } from './api.ts';
  import Entrance from './Entrance.svelte';
  import EntranceForm from './EntranceForm.svelte';
  import NewPassword from './NewPassword.svelte';
  import { ROLES } from './roles.ts';
  import SingleSignOn from './SingleSignOn.svelte';

  let { token }: { token: string } = $props();
  let name = $state('');
  let password = $state('');
</script>

{#await accessCommands.previewInvitation(token)}
  <Entrance title="Join a project"><p class="muted" role="status">Checking the invitation…</p></Entrance>
{:then { projectId, project, email, role }}
  <Entrance title="Join {project}">
    <p class="muted">Your role will be <strong>{role}</strong>. {ROLES[role]}</p>
    {const destination = router.href('/review', {}, projectId)}
    <SingleSignOn {destination}>
      {#snippet children(variant)}<EntranceForm
          submitLabel="Accept the invitation"
          {variant}
          {destination}
          submit={() => accessCommands.join({ token, name, password })}
        >
          <TextField label="Email" autocomplete="username" readonly value={email} />
          <TextField label="Your name" autocomplete="name" required maxlength={100} bind:value={name} />
          <NewPassword
            label="Password"
            more="If you have an account on this server, enter its password."
            bind:value={password}
          />
        </EntranceForm>{/snippet}
    </SingleSignOn>
  </Entrance>
{:catch error}
  <Entrance title="Join a project">
    <Problem message={error.message} />
    <Button href="#/">Go to sign-in</Button>
  </Entrance>
{/await}
