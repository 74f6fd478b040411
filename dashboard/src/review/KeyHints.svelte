<script lang="ts">
  import { session } from '../app/session.svelte.ts';

  const hints = $derived({
    J: 'Next',
    K: 'Back',
    ...(session.can('edit') && { E: 'Expect', T: 'Tag', P: 'Promote', D: 'Dismiss', U: 'Undo' }),
  });
</script>

<p class="caption">
  {#each Object.entries(hints) as [key, action] (key)}<span><kbd>{key}</kbd>{action}</span>{/each}
</p>

<style>
  p {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    gap: var(--space-1) var(--space-3);
    padding: var(--space-2) var(--space-4);
    border-top: var(--border);
  }
  span {
    display: flex;
    gap: var(--space-1);
  }
  @media (width < 72rem) or (hover: none) {
    p {
      display: none;
    }
  }
</style>
