<script lang="ts">
  import type { Session } from '../api/types.ts';
  import Area from './Area.svelte';
  import { settingsPages } from './menu.ts';
  import Outlet from './Outlet.svelte';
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
  $effect(() => {
    void path;
    scrollTo(0, 0);
    main?.focus({ preventScroll: true });
  });
</script>

<div class="shell">
  <Sidebar {user} />
  <main bind:this={main} tabindex="-1">
    <Area {path}>
      {#key `${session.projectId}${path}`}<Outlet {path} />{/key}
    </Area>
  </main>
</div>
<Toast />

<style>
  .shell {
    display: grid;
    grid-template-columns: 13.5rem minmax(0, 1fr);
    min-height: 100dvh;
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
