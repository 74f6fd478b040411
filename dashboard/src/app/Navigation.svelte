<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { alertQueries } from '../alerts/api.ts';
  import { queries } from '../api/queries.ts';
  import { formatCount } from '../lib/format.ts';
  import { router } from './router.svelte.ts';
  import { NAVIGATION, sectionAt } from './sections.ts';
  import { session } from './session.svelte.ts';

  const reviewCount = createQuery(queries.reviewCount);
  const alerts = createQuery(alertQueries.summary);
  const openAlerts = $derived(alerts.data?.watching.length ? alerts.data.watched : alerts.data?.open);
  const openCounts: Record<string, string | 0 | undefined> = $derived({
    review: reviewCount.data?.open && formatCount(reviewCount.data.open),
    alerts: openAlerts && formatCount(openAlerts),
  });
  const here = $derived(sectionAt(router.place.path));
  const current = $derived(here?.under ?? here?.slug);
</script>

<nav class="stack" aria-label="Main">
  {#each Object.entries(NAVIGATION) as [group, sections] (group)}
    {const allowed = $derived(sections.filter(({ needs, under }) => !under && (!needs || session.can(needs))))}
    {#if allowed.length}
      <div>
        <p class="caption">{group}</p>
        {#each allowed as section (section.slug)}
          <a href={router.href(`/${section.slug}`)} aria-current={section.slug === current ? 'page' : undefined}>
            <section.icon size={16} />
            {section.label}
            {#if openCounts[section.slug]}
              <span class="count">
                {openCounts[section.slug]}<span class="visually-hidden">&nbsp;open</span>
              </span>
            {/if}
          </a>
        {/each}
      </div>
    {/if}
  {/each}
</nav>

<style>
  p {
    padding: var(--space-1) var(--space-2);
  }
  a {
    display: flex;
    align-items: center;
    gap: 0.625rem;
    height: var(--control-height);
    padding: 0 var(--space-2);
    border-radius: var(--radius-md);
    color: var(--color-text-muted);
    font-weight: var(--weight-medium);
    text-decoration: none;
  }
  a:hover {
    background: var(--color-hover);
    color: var(--color-text);
  }
  a[aria-current] {
    background: var(--color-selected);
    box-shadow:
      0 0 0 1px var(--color-border),
      var(--shadow-control);
    color: var(--color-text);
  }
  .count {
    margin-left: auto;
    padding: 0 0.4rem;
    border-radius: 1rem;
    background: var(--color-accent);
    color: var(--color-on-accent);
    font-size: var(--text-xs);
    font-weight: var(--weight-strong);
  }
</style>
