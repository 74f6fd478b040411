<script lang="ts">
  import Tags from '@lucide/svelte/icons/tags';
  import { links } from '../app/links.ts';
  import { session } from '../app/session.svelte.ts';
  import { formatRate, plural } from '../lib/format.ts';
  import IntervalPlot from '../runs/IntervalPlot.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import type { Correction } from './api.ts';

  let { runId, correction }: { runId: string; correction: Correction } = $props();

  const { passRate, passRateInterval: interval, judgedPassRate, labels, labelsNeeded } = $derived(correction);
</script>

<Card title="Corrected pass rate" note="With the judges' errors taken out, as random labels of this run show them.">
  {#if labelsNeeded}
    <p>It needs labels on <strong>{plural(labelsNeeded, 'more output')}</strong> of this run.</p>
  {:else if passRate !== null && interval}
    <IntervalPlot estimates={[{ label: 'Corrected', note: plural(labels, 'label'), value: passRate, interval }]} />
  {:else}
    <p>It cannot be told, since the outputs with one of the verdicts were all skipped or disputed.</p>
  {/if}
  <p class="note">
    It counts the first draw of each case, without weights. As judged, {formatRate(judgedPassRate)} of those passed.
  </p>
  {#if session.can('edit')}
    <div class="row">
      <Button icon={Tags} href={links.labelling({ run: runId })}>
        {labelsNeeded ? `Label ${plural(labelsNeeded, 'output')}` : 'Label more outputs'}
      </Button>
    </div>
  {/if}
</Card>
