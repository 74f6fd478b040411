<script lang="ts">
  import type { Session } from '../api/types.ts';
  import Area from './Area.svelte';
  import { returnTo } from './arrival.ts';
  import GlobalKeys from './GlobalKeys.svelte';
  import { settingsPages } from './menu.ts';
  import Outlet from './Outlet.svelte';
  import Reconnecting from './Reconnecting.svelte';
  import { router } from './router.svelte.ts';
  import { HOME } from './sections.ts';
  import { session } from './session.svelte.ts';
  import Sidebar from './Sidebar.svelte';
  import Toast from './Toast.svelte';
  import { toasts } from './toasts.svelte.ts';

  const LAST_PROJECT = 'goldtrace.project';

  let { user }: { user: Session } = $props();
  let main: HTMLElement | undefined = $state();

  const path = $derived(router.place.path);

  $effect.pre(() => {
    const { projectId, params } = router.place;
    if (path === '/sign-in' || (projectId !== undefined && path !== '/')) return;
    const last = user.projects.find(({ id }) => String(id) === localStorage.getItem(LAST_PROJECT));
    const id = projectId ?? (last ?? user.projects[0])?.id;
    if (id !== undefined) router.replace(router.href(path === '/' ? HOME : path, params, id));
  });

  $effect.pre(() => {
    const [first] = path === '/settings' && session.project ? settingsPages() : [];
    if (first) router.replace(router.href(`/${first.slug}`));
  });

  $effect(() => {
    if (session.projectId) localStorage.setItem(LAST_PROJECT, String(session.projectId));
    // Its undo would act on the wrong project.
    toasts.clear();
  });

  // As after a page load, the keyboard and screen readers start from the new content.
  const page = $derived(`${session.projectId}${path}`);
  let isFirstPage = true;
  $effect(() => {
    void page;
    scrollTo(0, 0);
    if (!isFirstPage) main?.focus({ preventScroll: true });
    isFirstPage = false;
  });

  $effect(() => {
    const { bookmark } = router.visit;
    if (bookmark && main) return returnTo(bookmark, main);
  });
</script>

<!-- A link to a fragment would be taken for an address. -->
<button class="skip" onclick={() => main?.focus()}>Skip to the content</button>
<div class="shell">
  <Sidebar {user} />
  <main bind:this={main} tabindex="-1">
    <Area {path}>
      {#key page}<Outlet {path} />{/key}
    </Area>
  </main>
</div>
{#if session.project}<GlobalKeys />{/if}
<Reconnecting />
<Toast />

<style>
  .shell {
    display: grid;
    grid-template-columns: 13.5rem minmax(0, 1fr);
    min-height: 100dvh;
  }
  .skip {
    position: fixed;
    inset: var(--space-3) auto auto var(--space-3);
    z-index: 4;
    padding: var(--space-2) var(--space-3);
    border-radius: var(--radius-md);
    background: var(--color-surface);
    font-weight: var(--weight-medium);
  }
  .skip:not(:focus) {
    translate: 0 -5rem;
  }
  main {
    outline: none;
  }
  @media (width < 60rem) {
    .shell {
      grid-template: auto 1fr / minmax(0, 1fr);
    }
  }
</style>
