<!-- @component How far a version can be trusted, or how far its calibration has come. -->
<script lang="ts">
  import Gauge from '@lucide/svelte/icons/gauge';
  import { createAction } from '../api/cache.ts';
  import { session } from '../app/session.svelte.ts';
  import { formatCount, plural } from '../lib/format.ts';
  import { isActive, runCommands } from '../runs/api.ts';
  import Banner from '../runs/Banner.svelte';
  import { STATUS_LOOKS } from '../runs/looks.ts';
  import NotCompleted from '../runs/NotCompleted.svelte';
  import Progress from '../runs/Progress.svelte';
  import Button from '../ui/Button.svelte';
  import Opener from '../ui/Opener.svelte';
  import Problem from '../ui/Problem.svelte';
  import type { Agreement, Judge } from './api.ts';
  import CalibrateDialog from './CalibrateDialog.svelte';
  import { trustInWords, trustLook } from './figures.ts';

  let { judge, agreement }: { judge: Judge; agreement: Agreement } = $props();

  const calibration = $derived(judge.calibration?.version === agreement.version ? judge.calibration : null);
  const isInUse = $derived(judge.version === agreement.version);
  const awaiting = $derived(agreement.unjudged + agreement.unreadable);
  const canCalibrate = $derived(isInUse && session.can('edit') && (awaiting > 0 || agreement.answeredBy.length > 1));

  const cancel = createAction((id: string) => runCommands.cancel('runs', id));
</script>

{#if calibration && isActive(calibration)}
  {const done = $derived(calibration.completed + calibration.notCompleted)}
  <Banner
    look={{ ...STATUS_LOOKS.running, label: 'Calibrating' }}
    sentence={calibration.status === 'queued'
      ? 'Waiting for a worker to take it up.'
      : `${formatCount(done)} of ${plural(calibration.plannedDraws, 'labelled output')} judged.`}
    busy
  >
    <Progress run={calibration} {done} />
    {#snippet actions()}
      {#if session.can('edit')}
        <Button disabled={cancel.isPending} onclick={() => cancel.mutate(calibration.id)}>Cancel</Button>
      {/if}
    {/snippet}
  </Banner>
{:else}
  <Banner look={trustLook(agreement)} sentence={trustInWords(agreement)}>
    {#if agreement.scripted}<p class="note">Some or all of its labels are scripted, not given by people.</p>{/if}
    {#if !isInUse}
      <p class="note">This is version {agreement.version}. Version {judge.version} is in use.</p>
    {:else if awaiting}
      <p class="note">
        Version {agreement.version} has no verdict on {plural(awaiting, 'labelled output')}. Calibrating takes one model
        call for each.
      </p>
    {/if}
    {#snippet actions()}
      {#if canCalibrate}
        <Opener label="Calibrate" icon={Gauge}>
          {#snippet dialog(onclose)}<CalibrateDialog
              {judge}
              awaiting={agreement.answeredBy.length > 1 ? undefined : awaiting}
              {onclose}
            />{/snippet}
        </Opener>
      {/if}
    {/snippet}
  </Banner>
  {#if calibration && awaiting}<Problem message={calibration.error} /><NotCompleted totals={calibration} />{/if}
{/if}
<Problem message={cancel.error?.message} />
