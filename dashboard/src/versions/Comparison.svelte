<script lang="ts">
  import GitCompare from '@lucide/svelte/icons/git-compare';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { formatCount } from '../lib/format.ts';
  import type { Params } from '../lib/url.ts';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Notice from '../ui/Notice.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import { versionQueries } from './api.ts';
  import Figure from './Figure.svelte';
  import { MEASURES } from './measures.ts';
  import VersionCard from './VersionCard.svelte';

  const COLUMNS = ['thumbsDownRate', 'editRatio', 'errorRate', 'checkFailureRate', 'latencyP50Ms'] as const;

  let { scope }: { scope: Params } = $props();

  const baseline = $derived(router.params.baseline);
  const query = createInfiniteQuery(() => versionQueries.comparison({ ...scope, baseline }));
  const choose = (changes: Params): void => router.replace(router.hrefWith(changes));
</script>

<List {query}>
  {#snippet children(reports)}
    {const names = $derived(reports.map(({ version }) => version))}
    {const wanted = $derived(router.params.version)}
    {const chosen = $derived(reports.find(({ version }) => version === wanted) ?? reports[0])}
    {#if chosen}
      {#if wanted && wanted !== chosen.version}
        <Notice tone="info">The version “{wanted}” is not among those listed, so this shows the newest.</Notice>
      {/if}
      <div class="row">
        <SelectField
          label="Version"
          options={names}
          bind:value={() => chosen.version, (version) => choose({ version })}
        />
        <SelectField
          label="Against"
          options={[
            { value: '', label: 'The one it replaced' },
            ...new Set([...names, ...(baseline ? [baseline] : [])]),
          ]}
          bind:value={() => baseline ?? '', (baseline) => choose({ baseline })}
        />
      </div>
      <VersionCard report={chosen} {scope} />
    {/if}
    <p class="note">
      Under each number is the range in which it lies, with 95% confidence. Feedback is counted on each user's first
      trace, an hour after it, so a link may list more traces. Unless traffic was split at random, something other than
      the prompt may have caused a change.
    </p>
    <Card title="All versions" flush>
      <Table label="Versions">
        {#snippet head()}
          <th>Version</th><th class="number">Traces</th>
          {#each COLUMNS as name, index (name)}<th class={['number', { 'wide-only': index }]}>
              {MEASURES[name].label}
            </th>{/each}
        {/snippet}
        {#each reports as { version, traces, firstSeenAt, measures } (version)}
          {const filters = $derived({ ...scope, promptVersion: version })}
          <tr>
            <td class="main">
              <a class="truncate" dir="auto" href={router.hrefWith({ version })}>{version}</a>
              <span class="truncate muted">Since <Time value={firstSeenAt} /></span>
            </td>
            <td class="number"><a href={links.traces(filters)}>{formatCount(traces)}</a></td>
            {#each COLUMNS as name, index (name)}
              {const { unit, filters: own } = $derived(MEASURES[name])}
              <td class={['number', { 'wide-only': index }]}>
                <Figure figure={measures[name]} {unit} href={links.traces({ ...filters, ...own })} />
              </td>
            {/each}
          </tr>
        {/each}
      </Table>
    </Card>
  {/snippet}
  {#snippet empty()}
    <Card>
      <Empty icon={GitCompare} title="No prompt versions">
        No trace of this feature has a prompt version in this period. Send one as <code>promptVersion</code>.
      </Empty>
    </Card>
  {/snippet}
</List>
