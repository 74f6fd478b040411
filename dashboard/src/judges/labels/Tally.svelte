<!-- @component What the labels have brought so far. It gives no figure that would sway the next one. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import { formatCount, plural } from '../../lib/format.ts';
  import { runQueries } from '../../runs/api.ts';
  import { judgeQueries } from '../api.ts';
  import type { QueueRequest } from './api.ts';

  let { request, answered }: { request: QueueRequest; answered: number } = $props();

  const run = createQuery(() => ({ ...runQueries.report(request.runId ?? ''), enabled: !!request.runId }));
  const judge = createQuery(() => ({ ...judgeQueries.one(request.judge ?? ''), enabled: !!request.judge }));
  const correction = $derived(run.data?.correction);
  const trust = $derived(judge.data?.trust);
</script>

<p class="note">
  You have answered {formatCount(answered)}.
  {#if correction?.labelsNeeded}
    The corrected pass rate needs labels on {plural(correction.labelsNeeded, 'more output')}.
  {:else if run.data && correction?.passRateInterval}
    That is enough for <a href={links.run(run.data.id)}>the corrected pass rate</a>. More labels narrow its interval.
  {:else if trust}
    The judge is measured on {plural(trust.labels, 'label')}{trust.scripted ? ', scripted ones included' : ''}, and is
    {trust.calibrated ? 'calibrated' : 'not calibrated yet'}.
  {/if}
</p>
