<!-- @component Sets a page among its neighbours: under a row of tabs, or beside the menu of the settings. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { isSetting, settingsPages, tabsAround } from './menu.ts';
  import MenuLink from './MenuLink.svelte';
  import { router } from './router.svelte.ts';
  import { sectionAt } from './sections.ts';
  import { session } from './session.svelte.ts';

  let { path, children }: { path: string; children: Snippet } = $props();

  const here = $derived(session.project && sectionAt(path));
  const inSettings = $derived(isSetting(here));
  const tabs = $derived(here && path === `/${here.slug}` ? tabsAround(here) : []);

  function revealCurrent(menu: HTMLElement): void {
    const current = here && menu.querySelector<HTMLElement>('[aria-current]');
    if (current) menu.scrollLeft = current.offsetLeft - (menu.clientWidth - current.clientWidth) / 2;
  }
</script>

<div class={{ inSettings }}>
  {#if inSettings}
    <nav class="settings" aria-label="Settings pages" {@attach revealCurrent}>
      <p class="caption">Settings</p>
      {#each settingsPages() as { slug, label, icon } (slug)}
        <MenuLink {slug} {label} {icon} current={slug === here?.slug} />
      {/each}
    </nav>
  {:else if tabs[0]}
    <nav class="tabs" aria-label="{tabs[0].label} pages">
      <div>
        {#each tabs as { slug, label } (slug)}
          <a href={router.href(`/${slug}`)} aria-current={slug === here?.slug ? 'page' : undefined}>{label}</a>
        {/each}
      </div>
    </nav>
  {/if}
  <div>{@render children()}</div>
</div>

<style>
  .tabs {
    border-bottom: var(--border);
  }
  .tabs div {
    display: flex;
    gap: var(--space-5);
    max-width: var(--page-width);
    margin-inline: auto;
    padding-inline: var(--page-gutter);
  }
  .tabs a {
    margin-bottom: -1px;
    padding: var(--space-3) 0 0.625rem;
    border-bottom: 2px solid transparent;
    color: var(--color-text-muted);
    font-size: var(--text-sm);
    font-weight: var(--weight-medium);
    text-decoration: none;
  }
  .tabs a:is(:hover, [aria-current]) {
    color: var(--color-text);
  }
  .tabs a[aria-current] {
    border-color: currentColor;
  }
  .settings {
    position: relative;
    display: flex;
    gap: 1px;
    padding: var(--space-2) var(--page-gutter);
    overflow-x: auto;
    scrollbar-width: none;
    border-bottom: var(--border);
  }
  .caption {
    display: none;
    padding: var(--space-2);
  }
  @media (width >= 75rem) {
    .inSettings {
      --page-width: 68rem;
      display: grid;
      grid-template-columns: 12.5rem minmax(0, 1fr);
    }
    .settings {
      position: sticky;
      top: 0;
      flex-direction: column;
      height: 100dvh;
      padding: var(--space-4) var(--space-3);
      border-right: var(--border);
      border-bottom: 0;
    }
    .caption {
      display: block;
    }
  }
</style>
