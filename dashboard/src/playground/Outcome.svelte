<!-- @component Whether an answer passed its case. One that was not fully graded never did. -->
<script lang="ts">
  import { OUTCOME_LOOKS } from '../runs/looks.ts';
  import Badge from '../ui/Badge.svelte';
  import type { ShownAnswer } from './api.ts';

  let { answer }: { answer: ShownAnswer } = $props();
</script>

{#if answer.problem}
  <Badge {...OUTCOME_LOOKS.not_completed} />
{:else if answer.checks.length}
  <Badge {...OUTCOME_LOOKS[answer.checks.every(({ passed }) => passed) ? 'passed' : 'failed']} />
{/if}
