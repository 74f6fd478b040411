<script lang="ts">
  import Tags from '@lucide/svelte/icons/tags';
  import { router } from '../../app/router.svelte.ts';
  import { formatCount, formatRate, plural } from '../../lib/format.ts';
  import IntervalPlot from '../../runs/IntervalPlot.svelte';
  import { BAND_LEGEND } from '../../runs/scales.ts';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Empty from '../../ui/Empty.svelte';
  import type { Agreement } from '../api.ts';
  import { kappaScale, labelsIn } from '../figures.ts';
  import { SELECTIONS } from '../labels/api.ts';
  import BetweenLabellers from './BetweenLabellers.svelte';
  import Breakdown from './Breakdown.svelte';
  import Matrix from './Matrix.svelte';

  const months = new Intl.DateTimeFormat('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });

  let { agreement }: { agreement: Agreement } = $props();

  const { reserved, byVersion, byMonth, bySelection, accuracy, unreadable, scripted, beforeRevisions } =
    $derived(agreement);
  const tables = $derived([
    { label: scripted ? 'All labels, scripted ones included' : 'All labels', table: agreement },
    { label: 'Reserved labels', table: reserved },
    ...(beforeRevisions ? [{ label: 'Before labels were changed', table: beforeRevisions }] : []),
  ]);
  const kappas = $derived(kappaScale(tables.map(({ table }) => table.kappaInterval)));
  const estimatesOf = (figure: 'kappa' | 'falsePassRate') =>
    tables.flatMap(({ label, table }) => {
      const [value, interval] = [table[figure], table[`${figure}Interval`]];
      return value !== null && interval ? [{ label, value, interval }] : [];
    });
</script>

{#if agreement.labels}
  <div class="columns" style:--column-width="26rem">
    <Card title="Agreement beyond luck" note="Known as kappa: 0 is no better than guessing, and 1 is perfect.">
      {#if agreement.kappa === null}<p class="note">It takes both passes and fails among the labels.</p>
      {:else}<IntervalPlot estimates={estimatesOf('kappa')} scale={kappas} />{/if}
    </Card>
    <Card title="False-pass rate" note="The share of bad outputs that the judge lets through. Lower is better.">
      {#if agreement.falsePassRate === null}<p class="note">It takes an output that is labelled as a fail.</p>
      {:else}<IntervalPlot estimates={estimatesOf('falsePassRate')} />{/if}
    </Card>
  </div>
  <p class="note">
    {BAND_LEGEND} Reserved labels never show among the disagreements, so the judge cannot be tuned to them.
  </p>
  <Card
    title="Verdicts against labels"
    note="A false pass is a bad output that it let through. A false fail is a good one that it stopped."
  >
    {#snippet actions()}<Button href={router.hrefWith({ view: 'disagreements' })}>
        Read the disagreements
      </Button>{/snippet}
    <div class="columns" style:gap="var(--space-4) var(--space-7)">
      {#each tables as { label, table } (label)}<Matrix
          caption="{label}: {formatCount(labelsIn(table))}"
          {table}
        />{/each}
    </div>
    <p class="note">
      Verdict and label agree on {formatRate(accuracy ?? 0)} of the outputs.
      {#if unreadable}This leaves out {plural(unreadable, 'unreadable verdict')}.{/if}
    </p>
  </Card>
{:else}
  <Card flush>
    <Empty icon={Tags} title="Nothing to measure yet">
      {agreement.unjudged
        ? 'This version has not judged the stored labels.'
        : 'Label some outputs, or import labels that you have. The verdicts are then set against them.'}
      {#snippet action()}<Button href={router.hrefWith({ view: 'labels' })}>See the labels</Button>{/snippet}
    </Empty>
  </Card>
{/if}
{#if byVersion.length}
  <Card title="Trend" note="Each version on the labels that it has judged, and this one by when they were given." flush>
    <Breakdown
      by="Version"
      rows={byVersion.map((row) => ({
        ...row,
        label: `Version ${row.version}`,
        href: row.version === agreement.version ? undefined : router.hrefWith({ version: String(row.version) }),
      }))}
    />
    {#if byMonth.length}
      <Breakdown by="Month" rows={byMonth.map((row) => ({ ...row, label: months.format(new Date(row.month)) }))} />
    {/if}
  </Card>
{/if}
{#if bySelection.length}
  <Card
    title="How the outputs were selected"
    note="Only random ones describe your outputs at large. The others describe outputs like themselves."
    flush
  >
    <Breakdown
      by="Selection"
      rows={bySelection.map((row) => ({ ...row, label: SELECTIONS[row.selection] ?? row.selection }))}
    />
  </Card>
{/if}
{#if agreement.labels || agreement.betweenPeople}<BetweenLabellers {agreement} />{/if}
