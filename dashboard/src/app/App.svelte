<script lang="ts">
  import { QueryClientProvider } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import Entrance from '../access/Entrance.svelte';
  import JoinPage from '../access/JoinPage.svelte';
  import ResetPasswordPage from '../access/ResetPasswordPage.svelte';
  import SignInPage from '../access/SignInPage.svelte';
  import { cache } from '../api/cache.ts';
  import { request } from '../api/client.ts';
  import { connection } from '../api/connection.svelte.ts';
  import type { Session } from '../api/types.ts';
  import { router } from './router.svelte.ts';
  import { session } from './session.svelte.ts';
  import Shell from './Shell.svelte';
  import { toasts } from './toasts.svelte.ts';
  import { forgetUnfinishedWork } from './unfinished.ts';

  const EXPIRED = 'Your sign-in has ended. Sign in again to carry on where you were.';

  let problem: string | undefined = $state();

  const readSession = (): Promise<Session | null> => request('GET', '/session');

  async function start(token?: string): Promise<void> {
    problem = undefined;
    session.current = undefined;
    try {
      session.current = await (token ? request<Session>('POST', '/session', { body: { token } }) : readSession());
    } catch (error) {
      if (connection.isLost) return connection.restored.then(() => start(token));
      problem = (error as Error).message;
      // A link that was already used must not lock out the browser that used it.
      session.current = token ? await readSession().catch(() => null) : null;
    }
  }

  function takeToken(): string | undefined {
    if (router.place.path !== '/sign-in') return undefined;
    const { token, project } = router.params;
    router.replace(router.href('/', {}, project ? Number(project) : undefined));
    return token;
  }

  void start(takeToken());

  // A link pasted into an open tab changes only the hash.
  $effect.pre(() => {
    if (router.place.path === '/sign-in') untrack(() => void start(takeToken()));
  });

  $effect(() => {
    if (session.current) {
      problem = undefined;
      session.hasExpired = false;
    } else {
      cache.clear();
      toasts.clear();
      // A server that cannot be reached has signed nobody out.
      if (session.current === null && !problem) forgetUnfinishedWork();
    }
  });
</script>

<QueryClientProvider client={cache}>
  {#if router.place.path === '/join'}
    <JoinPage token={router.params.token ?? ''} />
  {:else if router.place.path === '/reset-password'}
    <ResetPasswordPage token={router.params.token ?? ''} />
  {:else if router.place.path === '/api-reference'}
    {#await import('../reference/ReferencePage.svelte') then { default: ReferencePage }}<ReferencePage />{/await}
  {:else if session.current}
    <Shell user={session.current} />
  {:else if session.current === null}
    <SignInPage problem={problem ?? (session.hasExpired ? EXPIRED : undefined)} />
  {:else if connection.isLost}
    <Entrance title="Goldtrace cannot be reached">
      <p role="alert">Check that the server is running. This page carries on as soon as it answers.</p>
    </Entrance>
  {/if}
</QueryClientProvider>
