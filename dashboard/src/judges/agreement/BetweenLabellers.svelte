<script lang="ts">
  import { links } from '../../app/links.ts';
  import { session } from '../../app/session.svelte.ts';
  import { formatCount, plural } from '../../lib/format.ts';
  import IntervalPlot from '../../runs/IntervalPlot.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import type { Agreement } from '../api.ts';
  import { kappaScale, labelsIn } from '../figures.ts';

  let { agreement }: { agreement: Agreement } = $props();

  const { name, betweenPeople: table, disputed, scripted } = $derived(agreement);
</script>

<Card
  title={scripted ? 'Between labellers, scripted ones included' : 'Between people'}
  note="Where they disagree, the criterion is unclear, and no judge can match them both."
>
  {#snippet actions()}
    {#if session.can('edit')}
      <Button href={links.labelling({ judge: name, source: 'second-opinion' })}>Give second opinions</Button>
    {/if}
  {/snippet}
  {#if table}
    <p>
      Two labellers agreed on {formatCount(table.tp + table.tn)} of {plural(labelsIn(table), 'output')}.
      {#if disputed}The judge's figures leave out {plural(disputed, 'output')} on which they are evenly split.{/if}
    </p>
    {#if table.kappa !== null && table.kappaInterval}
      <IntervalPlot
        estimates={[
          {
            label: 'Agreement beyond luck',
            note: '0 is guessing, 1 is perfect',
            value: table.kappa,
            interval: table.kappaInterval,
          },
        ]}
        scale={kappaScale([table.kappaInterval])}
      />
    {/if}
  {:else}
    <p class="note">No output has two labels yet.</p>
  {/if}
</Card>
