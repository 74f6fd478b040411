<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { links } from '../app/links.ts';
  import { formatCost, formatTime, plural } from '../lib/format.ts';
  import { targetFact } from '../runs/facts.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import Opener from '../ui/Opener.svelte';
  import type { Fact } from '../ui/types.ts';
  import { type Schedule, scheduleCommands } from './api.ts';
  import RunNowDialog from './RunNowDialog.svelte';
  import ScheduleDialog from './ScheduleDialog.svelte';

  let { schedule }: { schedule: Schedule } = $props();

  const { name, definition, nextNightlyAt, lastError } = $derived(schedule);
  const { dataset, target, nightlyAt, onPublish, repeats, tags, sample, maxCostUsd } = $derived(definition);

  const occasions = $derived(
    [nightlyAt && `every night at ${nightlyAt} UTC`, onPublish && 'for each new version'].filter(Boolean),
  );
  const size = $derived([
    `${plural(repeats, 'draw')} per case`,
    tags && `Tagged ${tags.join(' or ')}`,
    sample && `A sample of ${plural(sample, 'case')}`,
    maxCostUsd && `Capped at ${formatCost(maxCostUsd)}`,
  ]);
  const facts: Fact[] = $derived([
    // Its version may be a label, so the link is to the prompt.
    { ...targetFact('Answers from', target), ...(target.kind === 'prompt' && { href: links.prompt(target.prompt) }) },
    { label: 'Dataset', value: dataset, href: links.dataset(dataset) },
    { label: 'Each run', value: size.filter(Boolean).join(' · ') },
    { label: 'Next night', value: nextNightlyAt && formatTime(nextNightlyAt) },
    { label: 'Saved', value: `${formatTime(schedule.savedAt)} by ${schedule.author}` },
  ]);
</script>

<Card
  title={name}
  note={occasions.length ? `Runs ${occasions.join(', and ')}.` : 'Off. It runs only when you start it.'}
>
  {#snippet actions()}
    <div class="row">
      <Button variant="ghost" href={links.runs({ series: name })}>Nightly runs</Button>
      <Opener label="Delete" variant="ghost" needs="edit">
        {#snippet dialog(onclose)}
          <FormDialog
            title="Delete {name}"
            submitLabel="Delete"
            destructive
            submit={() => scheduleCommands.remove(name)}
            {onclose}
          >
            <p>It starts no more runs. Those that it has started stay.</p>
          </FormDialog>
        {/snippet}
      </Opener>
      <Opener label="Edit" needs="edit">
        {#snippet dialog(onclose)}<ScheduleDialog {schedule} {onclose} />{/snippet}
      </Opener>
      <Opener label="Run now" icon={Play} needs="edit">
        {#snippet dialog(onclose)}<RunNowDialog {schedule} {onclose} />{/snippet}
      </Opener>
    </div>
  {/snippet}
  {#if lastError}<Notice tone="danger"><strong>Its latest run could not start.</strong> {lastError}</Notice>{/if}
  <Facts {facts} />
</Card>
