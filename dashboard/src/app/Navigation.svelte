<script lang="ts">
  import Settings from '@lucide/svelte/icons/settings';
  import { createQuery } from '@tanstack/svelte-query';
  import { alertQueries } from '../alerts/api.ts';
  import { queries } from '../api/queries.ts';
  import { isAllowed, isSetting } from './menu.ts';
  import MenuLink from './MenuLink.svelte';
  import { router } from './router.svelte.ts';
  import { NAVIGATION, sectionAt } from './sections.ts';

  const GROUPS = Object.entries(NAVIGATION).filter(([group]) => group !== 'Settings');

  const reviewCount = createQuery(queries.reviewCount);
  const alerts = createQuery(alertQueries.summary);
  const openCounts: Record<string, number | undefined> = $derived({
    review: reviewCount.data?.open,
    alerts: alerts.data?.watching.length ? alerts.data.watched : alerts.data?.open,
  });
  const here = $derived(sectionAt(router.place.path));
</script>

<nav aria-label="Main">
  {#each GROUPS as [group, sections], index (group)}
    <div>
      {#if index}<p class="caption">{group}</p>{/if}
      {#each sections.filter((section) => !section.under && isAllowed(section)) as { slug, label, icon } (slug)}
        <MenuLink {slug} {label} {icon} current={slug === (here?.under ?? here?.slug)} open={openCounts[slug]} />
      {/each}
    </div>
  {/each}
  <div class="last"><MenuLink slug="settings" label="Settings" icon={Settings} current={isSetting(here)} /></div>
</nav>

<style>
  nav {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: var(--space-4);
  }
  div {
    display: grid;
    gap: 1px;
  }
  p {
    padding: var(--space-1) var(--space-2);
  }
  .last {
    margin-top: auto;
  }
  @media (height < 48rem) {
    nav {
      gap: var(--space-2);
    }
  }
</style>
