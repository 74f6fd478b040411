<script lang="ts">
  import TextArea from '../ui/TextArea.svelte';
  import { EXPECTATION_LABELS } from './expectations.ts';

  let { value = $bindable() }: { value: string } = $props();
</script>

<TextArea label={EXPECTATION_LABELS.rubric} placeholder="One criterion for a model to judge" data-key="w" bind:value />
