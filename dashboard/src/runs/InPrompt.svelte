<script lang="ts">
  import Text from '../content/Text.svelte';
  import { plural } from '../lib/format.ts';
  import Notice from '../ui/Notice.svelte';

  let { caseIds }: { caseIds: string[] } = $props();
</script>

{#if caseIds.length}
  <Notice tone="warning">
    <strong>The prompt holds the text of {plural(caseIds.length, 'dev case')}.</strong> Passing such a case says nothing
    about new questions.
    <Text text={caseIds.join(', ')} lines={2} />
  </Notice>
{/if}
