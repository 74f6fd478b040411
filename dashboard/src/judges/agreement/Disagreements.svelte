<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import { session } from '../../app/session.svelte.ts';
  import Text from '../../content/Text.svelte';
  import { formatCount, plural } from '../../lib/format.ts';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Labelled from '../../ui/Labelled.svelte';
  import List from '../../ui/List.svelte';
  import { type Agreement, judgeQueries, RUBRIC } from '../api.ts';
  import Material from '../Material.svelte';

  const MISTAKES = {
    fail: { label: 'False pass', tone: 'danger', words: 'Labelled as a fail, and the judge passed it.' },
    pass: { label: 'False fail', tone: 'warning', words: 'Labelled as a pass, and the judge failed it.' },
  } as const;

  let { agreement }: { agreement: Agreement } = $props();

  const { name, version, reserved, fp, fn, labels } = $derived(agreement);
  const query = createInfiniteQuery(() => judgeQueries.disagreements(name, String(version)));
  const hidden = $derived(reserved.fp + reserved.fn);
</script>

<Card
  title="Disagreements"
  note="{formatCount(fp + fn - hidden)} to read, false passes first.{hidden
    ? ` Reserved labels hold ${plural(hidden, 'other')}, which nobody is shown.`
    : ''}"
  flush
>
  <List {query}>
    {#snippet children(items)}
      <ul>
        {#each items as item (item.id)}
          {const { label, tone, words } = $derived(MISTAKES[item.human])}
          <li class="stack">
            <p class="row">
              <Badge {label} {tone} />
              <span class="note">{words}</span>
              {#if item.traceId}<a class="note" href={links.trace(item.traceId)}>Open the trace</a>{/if}
            </p>
            {#if name === RUBRIC}<Labelled label="Rubric"><Text text={item.criterion} lines={3} /></Labelled>{/if}
            <Material {item} lines={5} />
            <div class="columns">
              <Labelled label="The judge's reasoning{item.model ? `, by ${item.model}` : ''}">
                <Text text={item.reasoning} lines={5} />
              </Labelled>
              <div class="stack tight">
                {#each item.comments as { labeller, comment } (labeller)}
                  <Labelled label="Comment by {labeller}"><Text text={comment} lines={5} /></Labelled>
                {/each}
              </div>
            </div>
          </li>
        {/each}
      </ul>
    {/snippet}
    {#snippet empty()}
      <Empty icon={CircleCheck} title="No disagreements to read">
        {labels
          ? 'Outside the reserved labels, this version agrees with every label that it has judged.'
          : 'This version has not judged a labelled output yet. Label some, and then calibrate it.'}
        {#snippet action()}
          {#if session.can('edit')}<Button href={links.labelling({ judge: name })}>
              Open the labelling queue
            </Button>{/if}
        {/snippet}
      </Empty>
    {/snippet}
  </List>
</Card>

<style>
  li {
    padding: var(--space-4);
  }
  li + li {
    border-top: var(--border);
  }
</style>
