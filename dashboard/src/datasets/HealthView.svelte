<script lang="ts">
  import TagIcon from '@lucide/svelte/icons/tag';
  import { createQuery } from '@tanstack/svelte-query';
  import type { Dataset } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { formatCount, plural } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import Facts from '../ui/Facts.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Meter from '../ui/Meter.svelte';
  import Notice from '../ui/Notice.svelte';
  import Table from '../ui/Table.svelte';
  import type { Fact } from '../ui/types.ts';
  import { type Health, healthOf } from './api.ts';

  const STALE_AFTER_DAYS = 30;

  let { dataset }: { dataset: Dataset } = $props();

  const query = createQuery(() => healthOf(dataset.name));

  const count = (label: string, { dev, heldOutAtLeast }: Health['unread'], show?: string): Fact => ({
    label,
    value: plural(dev, 'dev case'),
    href: dev && show ? links.dataset(dataset.name, { show }) : undefined,
    note: heldOutAtLeast ? `And ${formatCount(heldOutAtLeast)} or more held out` : undefined,
  });

  const age = (days: number | null): string =>
    days === null ? 'Never' : days ? `${plural(days, 'day')} ago` : 'Today';

  const facts = ({ unread, unchecked, untagged, daysSinceTraffic }: Health): Fact[] => [
    count('Read by nobody', unread, 'unread'),
    count('Without expectations', unchecked, 'unchecked'),
    count('Without a tag', untagged),
    { label: 'Last addition from traffic', value: age(daysSinceTraffic) },
  ];
</script>

<Loaded {query}>
  {#snippet children(health)}
    <section class="stack tight" aria-label="Upkeep">
      <Facts variant="figures" facts={facts(health)} />
      <p class="note">A case is read once a person has opened, written or promoted it.</p>
      {#if (health.daysSinceTraffic ?? Infinity) > STALE_AFTER_DAYS}
        <Notice tone="warning">
          No case has come from real traffic in the last month, so this set may miss what users ask now.
          <a href={links.review()}>Review some traces</a>.
        </Notice>
      {/if}
      {#if !dataset.outputSchema && health.unchecked.dev + health.unchecked.heldOutAtLeast}
        <Notice tone="warning">
          This dataset has no output schema, so a case without expectations passes any answer and lifts the pass rate.
        </Notice>
      {/if}
      {#if health.setAside}
        <Notice tone="warning">
          Release checks leave out {plural(health.setAside, 'held-out case')} whose input is also in a dev case, or that came
          in twice. Only admins see this.
        </Notice>
      {/if}
    </section>
    <Card title="Coverage by tag" note="Held-out cases are counted in tens, so that no single one shows." flush>
      {#if health.tags.length}
        <Table label="Tags">
          {#snippet head()}
            <th>Tag</th><th class="wide-only">Share of dev cases</th><th class="number">Dev</th>
            <th class="number">Unread</th><th class="number">Held out</th>
          {/snippet}
          {#each health.tags as { tag, dev, unread, heldOutAtLeast } (tag)}
            <tr>
              <td class="main">
                <a class="row-link truncate" dir="auto" href={links.dataset(dataset.name, { tag })}>{tag}</a>
              </td>
              <td class="wide-only" style:--meter-width="14rem">
                <Meter share={dev / Math.max(1, dataset.devCases)} tone="info" />
              </td>
              <td class="number">{formatCount(dev)}</td>
              <td class={['number', { muted: !unread }]}>{formatCount(unread)}</td>
              <td class={['number', { muted: !heldOutAtLeast }]}>
                {heldOutAtLeast ? `${formatCount(heldOutAtLeast)}+` : 'Under 10'}
              </td>
            </tr>
          {/each}
        </Table>
      {:else}
        <Empty icon={TagIcon} title="No tags yet">
          Tag cases by topic or by kind of failure, to see what this set covers.
          {#snippet action()}<Button href={links.dataset(dataset.name)}>Select cases to tag</Button>{/snippet}
        </Empty>
      {/if}
    </Card>
    {#if health.tagCount > health.tags.length}
      <p class="note">These are the {health.tags.length} most common of {plural(health.tagCount, 'tag')}.</p>
    {/if}
  {/snippet}
</Loaded>
