<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { commands } from '../api/commands.ts';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { setupOf, spendOf, targetFact } from '../runs/facts.ts';
  import Headline from '../runs/Headline.svelte';
  import { releaseLook } from '../runs/looks.ts';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import MovedCases from './MovedCases.svelte';
  import Splits from './Splits.svelte';
  import { describeTarget } from '../runs/targets.ts';

  let { id }: { id: string } = $props();

  const query = createQuery(() => queries.releaseCheck(id));
  const title = $derived(
    query.data
      ? `${describeTarget(query.data.candidate)} against ${describeTarget(query.data.baseline)}`
      : 'Release check',
  );
</script>

<Page {title} parent={{ label: 'Release checks', href: links.releaseChecks() }}>
  <Loaded {query}>
    {#snippet children(check)}
      {const { findings } = $derived(check)}
      {const sides = $derived({
        baseline: `Baseline ${describeTarget(check.baseline)}`,
        candidate: `Candidate ${describeTarget(check.candidate)}`,
      })}
      <Headline
        run={check}
        look={findings?.warning
          ? { ...releaseLook(check), label: 'Passed, narrowly', tone: 'warning' }
          : releaseLook(check)}
        sentence={check.summary ?? 'The check ended before it reached a verdict, so it does not clear the candidate.'}
        cancel={commands.cancelReleaseCheck}
        cancelNeeds="release"
      />
      {#if findings}
        <Splits {findings} {sides} />
        {#if findings.dev.totals}<MovedCases checkId={id} moved={findings.dev.moved} {sides} />{/if}
      {/if}
      <div class="columns">
        <Card title="Setup">
          <Facts
            facts={[
              targetFact('Candidate', check.candidate),
              targetFact('Baseline', check.baseline),
              ...setupOf(check),
            ]}
          />
        </Card>
        <Card title="Usage"><Facts facts={spendOf(check)} /></Card>
      </div>
    {/snippet}
  </Loaded>
</Page>
