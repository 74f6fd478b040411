<script lang="ts">
  import { plural } from '../lib/format.ts';
  import Notice from '../ui/Notice.svelte';
  import type { MissingVariable } from './types.ts';

  let { variables }: { variables: MissingVariable[] } = $props();
</script>

{#if variables.length}
  <Notice tone="warning">
    {#each variables as { name, cases } (name)}
      <p><code>{`{{ ${name} }}`}</code> has no value in {cases === null ? 'some cases' : plural(cases, 'case')}.</p>
    {/each}
    Such cases cannot be run. Give the dataset default variables, or add them to the cases.
  </Notice>
{/if}
