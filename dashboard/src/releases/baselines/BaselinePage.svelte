<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import { plural } from '../../lib/format.ts';
  import { isUnfinished } from '../../runs/api.ts';
  import { setupOf, spendOf, targetFact } from '../../runs/facts.ts';
  import Headline from '../../runs/Headline.svelte';
  import { STATUS_LOOKS } from '../../runs/looks.ts';
  import { describeTarget, titleOf } from '../../runs/targets.ts';
  import Card from '../../ui/Card.svelte';
  import Facts from '../../ui/Facts.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Opener from '../../ui/Opener.svelte';
  import Page from '../../ui/Page.svelte';
  import { type Baseline, releaseQueries } from '../api.ts';
  import RecordDialog from './RecordDialog.svelte';

  let { id }: { id: string } = $props();

  const query = createQuery(() => releaseQueries.baseline(id));

  const sentenceOf = ({ status, target, cases }: Baseline): string =>
    status === 'complete'
      ? `${titleOf(target)} is recorded on ${plural(cases, 'case')}. Release checks in stored mode can compare with it.`
      : 'The recording lacks some draws, so no release check can use it yet.';
</script>

<Page
  title={query.data ? `Baseline of ${describeTarget(query.data.target)}` : 'Baseline'}
  parent={{ label: 'Recorded baselines', href: links.baselines() }}
>
  <Loaded {query}>
    {#snippet children(run)}
      <Headline {run} collection="baselines" look={STATUS_LOOKS[run.status]} sentence={sentenceOf(run)}>
        {#snippet next()}
          {#if isUnfinished(run) && run.target.kind !== 'process'}
            <Opener label="Resume" icon={Play} needs="release">
              {#snippet dialog(onclose)}<RecordDialog earlier={run} {onclose} />{/snippet}
            </Opener>
          {/if}
        {/snippet}
      </Headline>
      <Facts variant="figures" facts={spendOf(run)} />
      <Card title="Setup">
        <Facts facts={[targetFact('Answers from', run.target), ...setupOf(run)]} />
        <p class="note">A recording shows no pass rate, since it could then be repeated until it was easy to beat.</p>
      </Card>
    {/snippet}
  </Loaded>
</Page>
