<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import Play from '@lucide/svelte/icons/play';
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import TrustList from '../judges/TrustList.svelte';
  import { formatTime } from '../lib/format.ts';
  import { isActive, isUnfinished } from '../runs/api.ts';
  import { setupOf, spendOf, targetFact } from '../runs/facts.ts';
  import Headline from '../runs/Headline.svelte';
  import { KAPPA_LEGEND } from '../runs/scales.ts';
  import { matchOf } from '../runs/targets.ts';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import type { Fact, Look } from '../ui/types.ts';
  import AdminActions from './AdminActions.svelte';
  import { type ReleaseCheck, releaseQueries } from './api.ts';
  import Evidence from './Evidence.svelte';
  import { releaseLook } from './looks.ts';
  import ReleaseCheckDialog from './ReleaseCheckDialog.svelte';
  import { MODES, RULES } from './setup.ts';

  let { id }: { id: string } = $props();

  const query = createQuery(() => releaseQueries.check(id));

  const lookOf = (check: ReleaseCheck): Look =>
    check.findings?.warning && check.verdict === 'pass' && !check.override
      ? { ...releaseLook(check), label: 'Passed, narrowly', tone: 'warning' }
      : releaseLook(check);

  const factsOf = (check: ReleaseCheck): Fact[] => [
    targetFact('Candidate', check.candidate),
    targetFact('Baseline', check.baseline),
    {
      label: 'Mode',
      value: MODES[check.mode].label,
      note: MODES[check.mode].hint,
      href: check.baselineRunId ? links.baseline(check.baselineRunId) : undefined,
    },
    { label: 'Rule', value: RULES[check.rule].label, note: RULES[check.rule].hint },
    ...setupOf(check),
    { label: 'Overridden', value: check.override && `${formatTime(check.override.at)} by ${check.override.by}` },
  ];
</script>

<Page
  title={query.data ? matchOf(query.data) : 'Release check'}
  parent={{ label: 'Release checks', href: links.releaseChecks() }}
>
  {#snippet actions()}{#if query.data?.verdict}<AdminActions check={query.data} />{/if}{/snippet}
  <Loaded {query}>
    {#snippet children(check)}
      <Headline run={check} collection="release-checks" look={lookOf(check)} sentence={check.summary ?? ''}>
        {#snippet next()}
          {#if isUnfinished(check) && !check.override && check.candidate.kind !== 'process'}
            <Opener label="Resume" icon={Play} needs="release">
              {#snippet dialog(onclose)}<ReleaseCheckDialog earlier={check} {onclose} />{/snippet}
            </Opener>
          {/if}
        {/snippet}
      </Headline>
      {#if router.params.reused}
        <Notice tone="info" icon={History}>
          This very comparison was asked for on {formatTime(check.createdAt)}, so {isActive(check)
            ? 'that check goes on'
            : 'this is its stored verdict'}. A new verdict takes a new candidate, baseline or judge, or a change to what
          the cases ask or expect.
        </Notice>
      {/if}
      {#if check.findings}<Evidence {check} findings={check.findings} />{/if}
      <TrustList judges={check.judges} note={KAPPA_LEGEND} />
      <div class="columns" style:--column-width="26rem">
        <Card title="Setup"><Facts facts={factsOf(check)} /></Card>
        <Card title="Usage"><Facts facts={spendOf(check)} /></Card>
      </div>
    {/snippet}
  </Loaded>
</Page>
