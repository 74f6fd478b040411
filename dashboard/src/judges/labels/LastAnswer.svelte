<!-- @component The label just given, and only now the judge's verdict on that output. -->
<script lang="ts">
  import Undo from '@lucide/svelte/icons/undo-2';
  import Text from '../../content/Text.svelte';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { LABEL_LOOKS } from './api.ts';
  import type { Answered, LabelQueue } from './queue.svelte.ts';

  let { queue, last }: { queue: LabelQueue; last: Answered } = $props();

  const outcome = $derived.by(() => {
    const { reserved, verdict, label } = last;
    if (reserved) return "That output is reserved, so the judge's verdict stays hidden.";
    if (!verdict) return 'The judge has not graded it yet.';
    if (verdict.passed === null) return "The judge's verdict was unreadable.";
    const said = verdict.passed ? 'passed' : 'failed';
    if (label === 'skip') return `The judge ${said} it.`;
    return `The judge ${verdict.passed === (label === 'pass') ? 'agrees' : 'disagrees'}: it ${said} it.`;
  });
</script>

<Card>
  <div class="row apart">
    <p class="row"><span class="muted">Your last label</span><Badge {...LABEL_LOOKS[last.label]} />{outcome}</p>
    <Button variant="ghost" icon={Undo} shortcut="U" onclick={() => queue.toggleCorrection()}>
      {queue.correcting ? 'Leave it as it is' : 'Correct a slip'}
    </Button>
  </div>
  {#if last.verdict?.reasoning}<div class="note"><Text text={last.verdict.reasoning} lines={3} /></div>{/if}
</Card>
