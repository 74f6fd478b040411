<script lang="ts">
  import type { Snippet } from 'svelte';

  let { label, children }: { label: string; children: Snippet } = $props();
</script>

<div class="stack tight" role="group" aria-label={label}>
  <h3 class="caption">{label}</h3>
  {@render children()}
</div>
