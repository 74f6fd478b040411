<!-- @component The project's open alerts, its latest release check and its judges. -->
<script lang="ts">
  import { createInfiniteQuery, createQuery } from '@tanstack/svelte-query';
  import { alertQueries } from '../alerts/api.ts';
  import { KINDS } from '../alerts/kinds.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { judgeQueries } from '../judges/api.ts';
  import { trustInBrief } from '../judges/figures.ts';
  import { formatCount } from '../lib/format.ts';
  import { path } from '../lib/url.ts';
  import { releaseQueries } from '../releases/api.ts';
  import { releaseLook } from '../releases/looks.ts';
  import { matchOf } from '../runs/targets.ts';
  import Badge from '../ui/Badge.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Time from '../ui/Time.svelte';
  import Tile from './Tile.svelte';

  const SHOWN = 2;
  const URGENCY = ['danger', 'warning', 'info'];

  const alerts = createInfiniteQuery(() => alertQueries.list({}));
  const summary = createQuery(alertQueries.summary);
  const checks = createInfiniteQuery(() => releaseQueries.list());
  const judges = createInfiniteQuery(judgeQueries.list);

  const open = $derived(summary.data?.open ?? 0);
  const urgencyOf = ({ kind }: { kind: keyof typeof KINDS }): number => URGENCY.indexOf(KINDS[kind].look.tone);
</script>

<div class="columns">
  <Tile title="Open alerts" more={open > SHOWN ? `All ${formatCount(open)}` : 'All alerts'} href={links.alerts()}>
    <Loaded query={alerts}>
      {#snippet children(items)}
        {#each items.toSorted((a, b) => urgencyOf(a) - urgencyOf(b)).slice(0, SHOWN) as alert (alert.id)}
          <a class="line" href={router.href(path`/alerts/${alert.id}`)} title={alert.message}>
            <Badge {...KINDS[alert.kind].look} />
            <span class="truncate" dir="auto">{alert.subjects[0]?.replace(/^\w+:/, '')}</span>
          </a>
        {:else}
          <p class="muted">None. One is raised when a version gets more thumbs-down, or failures rise.</p>
        {/each}
      {/snippet}
    </Loaded>
  </Tile>
  <Tile title="Latest release check" more="All checks" href={links.releaseChecks()}>
    <Loaded query={checks}>
      {#snippet children([check])}
        {#if check}
          <a class="line" href={links.releaseCheck(check.id)}>
            <Badge {...releaseLook(check)} /><span class="truncate" title={matchOf(check)}>{matchOf(check)}</span>
          </a>
          <p class="truncate muted">On <bdi>{check.dataset}</bdi>, <Time value={check.createdAt} /></p>
        {:else}
          <p class="muted">None yet. Check a version against your cases before it ships.</p>
        {/if}
      {/snippet}
    </Loaded>
  </Tile>
  <Tile title="Judge agreement" more="All judges" href={links.judges()}>
    <Loaded query={judges}>
      {#snippet children(items)}
        {const measured = $derived(items.filter(({ trust }) => trust.calibrated))}
        {#each (measured.length ? measured : items).slice(0, SHOWN) as { name, trust } (name)}
          <p>
            <a href={links.judge(name)} dir="auto"><strong>{name}</strong></a>
            <span class="muted">· {trustInBrief(trust)}</span>
          </p>
        {:else}
          <p class="muted">No judges yet. Add one and label some outputs to see how often it is right.</p>
        {/each}
      {/snippet}
    </Loaded>
  </Tile>
</div>

<style>
  .columns {
    --column-width: 16rem;
  }
  .line {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: var(--space-2);
    text-decoration: none;
  }
  .line:hover .truncate {
    text-decoration: underline;
  }
</style>
