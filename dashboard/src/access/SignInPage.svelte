<script lang="ts">
  import { createAction } from '../api/cache.ts';
  import { request } from '../api/client.ts';
  import type { Session } from '../api/types.ts';
  import Brand from '../app/Brand.svelte';
  import { session } from '../app/session.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Problem from '../ui/Problem.svelte';
  import TextField from '../ui/TextField.svelte';

  let { problem }: { problem: string | undefined } = $props();
  let key = $state('');

  const signIn = createAction(async () => {
    session.current = await request<Session>('POST', '/session', { body: { key: key.trim() } });
  });

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    signIn.mutate();
  }
</script>

<svelte:head><title>Sign in · Goldtrace</title></svelte:head>

<main class="stack">
  <Brand />
  <Card>
    <div class="stack tight">
      <h1>Sign in</h1>
      <p class="muted">Open the link that the server printed in its terminal when it started. It works once.</p>
    </div>
    <p class="divider caption">or use a key</p>
    <form class="stack" {onsubmit}>
      <TextField
        label="API key"
        hint="A developer, release or admin key."
        type="password"
        autocomplete="current-password"
        required
        bind:value={key}
      />
      <Problem message={signIn.isIdle ? problem : signIn.error?.message} />
      <Button type="submit" variant="primary" disabled={signIn.isPending}>Sign in</Button>
    </form>
  </Card>
  <p class="note">Goldtrace turns the answers that users disliked into tests that a release must pass.</p>
</main>

<style>
  main {
    max-width: 25rem;
    margin-inline: auto;
    padding: 18dvh var(--space-4) var(--space-6);
  }
  h1 {
    font-size: var(--text-xl);
    letter-spacing: -0.02em;
  }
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
