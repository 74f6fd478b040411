<script lang="ts">
  import Text from '../../content/Text.svelte';
  import { formatCount, plural } from '../../lib/format.ts';
  import Card from '../../ui/Card.svelte';
  import type { UncomparedCase } from '../types.ts';

  const REASONS: Record<UncomparedCase['why'], string> = {
    not_in_baseline: 'The baseline was not run on them',
    not_in_candidate: 'The candidate was not run on them',
    input_changed: 'Their input changed in between',
    grading_changed: 'Their expectations or their judge changed in between',
    not_completed: 'One side has no graded draw of them',
  };

  /** `count` is given where the list is only the start of them. Of held-out cases there is only a number. */
  let {
    cases,
    count = cases.length,
    heldOut = 0,
  }: { cases: UncomparedCase[]; count?: number; heldOut?: number } = $props();
</script>

{#if count || heldOut}
  <Card title="Not compared" note="These cases are in none of the figures of change.">
    {#each Object.entries(REASONS) as [why, reason] (why)}
      {const ids = $derived(cases.filter((item) => item.why === why).map(({ caseId }) => caseId))}
      {#if ids.length}
        <div>
          <p><strong>{plural(ids.length, 'case')}.</strong> {reason}.</p>
          <div class="note"><Text text={ids.join(', ')} lines={2} /></div>
        </div>
      {/if}
    {/each}
    {#if count > cases.length}<p class="note">And {formatCount(count - cases.length)} more.</p>{/if}
    {#if heldOut}
      <p>
        <strong>{plural(heldOut, 'held-out case')}.</strong> Added or changed since the baseline was recorded. Record it again
        to cover them.
      </p>
    {/if}
  </Card>
{/if}
