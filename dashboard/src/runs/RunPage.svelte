<script lang="ts">
  import GitCompare from '@lucide/svelte/icons/git-compare';
  import Pin from '@lucide/svelte/icons/pin';
  import PinOff from '@lucide/svelte/icons/pin-off';
  import Play from '@lucide/svelte/icons/play';
  import Repeat from '@lucide/svelte/icons/repeat';
  import Scale from '@lucide/svelte/icons/scale';
  import { createQuery } from '@tanstack/svelte-query';
  import { createAction } from '../api/cache.ts';
  import { links } from '../app/links.ts';
  import { session } from '../app/session.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import CorrectedRate from '../judges/CorrectedRate.svelte';
  import RegradeDialog from '../judges/RegradeDialog.svelte';
  import TrustList from '../judges/TrustList.svelte';
  import PlaygroundLink from '../playground/PlaygroundLink.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import { isActive, isUnfinished, runCommands, runQueries } from './api.ts';
  import AgainstPinned from './comparison/AgainstPinned.svelte';
  import { originOf, setupOf, speedOf, spendOf, targetFact } from './facts.ts';
  import GapCard from './GapCard.svelte';
  import Headline from './Headline.svelte';
  import InPrompt from './InPrompt.svelte';
  import { STATUS_LOOKS } from './looks.ts';
  import PassRate from './PassRate.svelte';
  import ResumeDialog from './ResumeDialog.svelte';
  import RunCases from './RunCases.svelte';
  import { KAPPA_LEGEND } from './scales.ts';
  import { sentenceOf } from './sentence.ts';
  import StartButton from './StartButton.svelte';
  import { titleOf } from './targets.ts';
  import type { RunReport } from './types.ts';

  let { id }: { id: string } = $props();

  const query = createQuery(() => runQueries.report(id));
  const baseline = $derived((!query.data?.pinned && query.data?.baselineRunId) || undefined);
  const isUpload = $derived(query.data?.trigger === 'upload');
  const pinning = createAction(
    ({ pinned, dataset }: RunReport) => (pinned ? runCommands.unpin(dataset) : runCommands.pin(dataset, id)),
    toasts.error,
  );
</script>

<Page title={query.data ? titleOf(query.data.target) : 'Run'} parent={{ label: 'Runs', href: links.runs() }}>
  {#snippet actions()}
    {#if query.data}
      {const preset = $derived({ dataset: query.data.dataset, ...query.data.target })}
      <Button icon={GitCompare} href={links.comparison({ baseline, candidate: id })}>Compare</Button>
      {#if !isUpload}
        {#if !isActive(query.data)}
          <Opener label="Grade again" icon={Scale} needs="edit">
            {#snippet dialog(onclose)}<RegradeDialog runId={id} {onclose} />{/snippet}
          </Opener>
        {/if}
        {#if preset.kind === 'draft'}
          <PlaygroundLink source={{ run: id }} />
        {:else}
          <StartButton kind="run" variant="secondary" {preset} />
          <StartButton kind="release" variant="secondary" {preset} />
        {/if}
      {/if}
    {/if}
  {/snippet}
  <Loaded {query}>
    {#snippet children(run)}
      <Headline {run} collection="runs" look={STATUS_LOOKS[run.status]} sentence={sentenceOf(run)}>
        {#snippet next()}
          {#if isUnfinished(run) && run.cases && !isUpload}
            <Opener label="Resume" icon={Play} needs="edit">
              {#snippet dialog(onclose)}<ResumeDialog {run} {onclose} />{/snippet}
            </Opener>
          {:else if run.status === 'complete' && session.can('edit')}
            <Button icon={run.pinned ? PinOff : Pin} onclick={() => pinning.mutate(run)}>
              {run.pinned ? 'Unpin' : 'Pin as baseline'}
            </Button>
          {/if}
        {/snippet}
      </Headline>
      {#if run.pinned}<Notice tone="info" icon={Pin}>
          Other runs of {run.dataset} are compared with this one.
        </Notice>{/if}
      {#if run.rerunId}
        <Notice tone="warning" icon={Repeat}>
          This run fell 5 points or more below the one before it, so <a href={links.run(run.rerunId)}>a rerun</a> was started
          to confirm that.
        </Notice>
      {:else if run.rerunOf}
        <Notice tone="info" icon={Repeat}>
          This is the rerun of <a href={links.run(run.rerunOf)}>a run that fell</a>. If it is lower too, it raises an
          alert.
        </Notice>
      {/if}
      {#if run.answersFrom}
        <Notice tone="info" icon={Scale}>
          This run graded the answers of <a href={links.run(run.answersFrom)}>an earlier run</a> again.
        </Notice>
      {/if}
      <InPrompt caseIds={run.caseIdsInPrompt} />
      {#if baseline && !isActive(run)}<AgainstPinned {baseline} candidate={id} />{/if}
      <RunCases {run} />
      <Facts variant="figures" facts={[...spendOf(run), ...speedOf(run)]} />
      {#if run.judges.length}
        <div class="columns" style:--column-width="26rem">
          <PassRate {run} />
          <div class="stack">
            {#if run.correction}<CorrectedRate runId={id} correction={run.correction} />{/if}
            <TrustList judges={run.judges} note={KAPPA_LEGEND} />
          </div>
        </div>
      {/if}
      <div class="columns" style:--column-width="26rem">
        {#if !run.judges.length}<PassRate {run} />{/if}
        <GapCard gap={run.oldVersusNew} by="age" />
        <Card title="Setup">
          <Facts facts={[targetFact('Answers from', run.target), ...setupOf(run), ...originOf(run)]} />
        </Card>
      </div>
    {/snippet}
  </Loaded>
</Page>
