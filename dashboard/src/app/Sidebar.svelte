<script lang="ts">
  import Keyboard from '@lucide/svelte/icons/keyboard';
  import LogOut from '@lucide/svelte/icons/log-out';
  import Menu from '@lucide/svelte/icons/menu';
  import X from '@lucide/svelte/icons/x';
  import ChangePassword from '../access/ChangePassword.svelte';
  import ProjectSwitcher from '../access/ProjectSwitcher.svelte';
  import { request } from '../api/client.ts';
  import type { Session } from '../api/types.ts';
  import Button from '../ui/Button.svelte';
  import Brand from './Brand.svelte';
  import Navigation from './Navigation.svelte';
  import { overlay } from './overlay.svelte.ts';
  import { router } from './router.svelte.ts';
  import SearchButton from './SearchButton.svelte';
  import { session } from './session.svelte.ts';
  import ThemeSwitch from './ThemeSwitch.svelte';
  import { toasts } from './toasts.svelte.ts';

  let { user }: { user: Session } = $props();

  // On a narrow screen the menu folds away, and does so again after each move.
  let open = $derived.by(() => {
    void router.place;
    return false;
  });

  async function signOut(): Promise<void> {
    await request('DELETE', '/session');
    session.current = null;
    session.hasExpired = false;
    router.replace('#/');
  }
</script>

<header class={{ open }}>
  <div class="top row apart">
    <Brand />
    <span class="toggle">
      <Button variant="ghost" icon={open ? X : Menu} label="Menu" aria-expanded={open} onclick={() => (open = !open)} />
    </span>
  </div>
  <div class="menu">
    <ProjectSwitcher />
    {#if session.project}
      <SearchButton />
      <Navigation />
      <div class="tools row apart">
        <ThemeSwitch />
        <span class="wide-only">
          <Button variant="ghost" icon={Keyboard} label="Keyboard shortcuts" onclick={() => (overlay.open = 'keys')} />
        </span>
      </div>
    {/if}
    <div class="account">
      <span class="truncate note" title={user.name}>{user.name}</span>
      {#if user.email && user.hasPassword}<ChangePassword email={user.email} />{/if}
      <Button variant="ghost" icon={LogOut} label="Sign out" onclick={() => signOut().catch(toasts.error)} />
    </div>
  </div>
</header>

<style>
  header,
  .menu {
    display: flex;
    flex-direction: column;
    gap: var(--space-4);
  }
  header {
    position: sticky;
    top: 0;
    z-index: 2;
    height: 100dvh;
    padding: var(--space-4) var(--space-3) var(--space-2);
    overflow-y: auto;
    border-right: var(--border);
    background: var(--color-chrome);
  }
  .top {
    padding-left: var(--space-1);
  }
  .menu {
    flex: 1;
  }
  .tools {
    margin-block: calc(-1 * var(--space-2));
    padding-left: var(--space-1);
  }
  .tools span {
    line-height: 0;
  }
  .toggle {
    display: none;
  }
  .account > span {
    flex: 1;
  }
  .account {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin-top: auto;
    padding: var(--space-2) 0 0 var(--space-2);
    border-top: var(--border);
  }
  @media (height < 48rem) {
    header,
    .menu {
      gap: var(--space-3);
    }
  }
  @media (width < 60rem) {
    header {
      height: auto;
      max-height: 100dvh;
      padding-block: var(--space-2);
      border-right: 0;
      border-bottom: var(--border);
    }
    header.open {
      height: 100dvh;
    }
    .toggle {
      display: flex;
    }
    header:not(.open) .menu {
      display: none;
    }
  }
</style>
