<!-- @component Reasons to doubt a judge that its table does not show. -->
<script lang="ts">
  import { plural } from '../../lib/format.ts';
  import Notice from '../../ui/Notice.svelte';
  import type { Agreement } from '../api.ts';

  let { agreement }: { agreement: Agreement } = $props();

  const { verbosity, sameFamily, answeredBy, model, revisedLabels } = $derived(agreement);
</script>

{#if revisedLabels}
  <Notice tone="warning">
    <strong>{plural(revisedLabels, 'label')} changed after the judge's verdict could be seen.</strong> That may flatter the
    judge, so its agreement is also given as it was before.
  </Notice>
{/if}
{#if verbosity?.flagged}
  {const [low, high] = $derived(verbosity.oddsRatioInterval)}
  <Notice tone="warning">
    <strong>It favours long outputs.</strong> Among outputs with the same label, a long one has
    {verbosity.oddsRatio.toFixed(1)} times the odds of a pass (likely {low.toFixed(1)} to {high.toFixed(1)}).
  </Notice>
{/if}
{#if sameFamily}
  <Notice tone="warning">
    <strong>It judges its own family.</strong> Some labelled outputs come from a relative of {model}. Try a judge from
    another maker.
  </Notice>
{/if}
{#if answeredBy.length > 1}
  <Notice tone="warning">
    <strong>The model has changed.</strong> This version was answered by {answeredBy.join(', then ')}. Calibrating
    replaces the verdicts of the earlier ones.
  </Notice>
{/if}
