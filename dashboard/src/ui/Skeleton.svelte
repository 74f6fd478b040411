<!-- @component Holds the place of rows that are on their way. -->
<script lang="ts">
  const WIDTHS = [42, 64, 52, 34];
</script>

<div class="skeleton" role="progressbar" aria-label="Loading">
  {#each WIDTHS as width (width)}<p><span style:width="{width}%"></span><span></span></p>{/each}
</div>

<style>
  /* The delay keeps a quick reply from flashing it. */
  .skeleton {
    display: grid;
    gap: var(--space-5);
    padding: var(--space-4);
    animation: appear 0.3s 0.15s backwards;
  }
  p {
    display: flex;
    justify-content: space-between;
    animation: pulse 0.9s ease-in-out infinite alternate;
  }
  span {
    width: 12%;
    height: 0.75rem;
    border-radius: var(--radius-sm);
    background: var(--color-border);
  }
  @keyframes pulse {
    to {
      opacity: 0.45;
    }
  }
</style>
