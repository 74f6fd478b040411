<!-- @component Upright lines across a plot. A label has the room up to the next line, or back to the last. -->
<script lang="ts">
  import type { Marker } from './chart.ts';

  let { markers, columns }: { markers: Marker[]; columns: number } = $props();

  const places = $derived(markers.map(({ position }) => (100 * position) / columns));
</script>

{#each markers as { label }, index (index)}
  {const place = $derived(places[index] ?? 0)}
  {const after = $derived((places[index + 1] ?? 100) - place)}
  {const before = $derived((place - (places[index - 1] ?? -place)) / 2)}
  {const flipped = $derived(index === markers.length - 1 && after < 20 && before > after)}
  <div
    class={['caption', { flipped }]}
    style:left="{flipped ? place - before : place}%"
    style:width="{flipped ? before : after}%"
    aria-hidden="true"
  >
    <span class="truncate" dir="auto">{label}</span>
  </div>
{/each}

<style>
  div {
    position: absolute;
    inset-block: -1.25rem 0;
    overflow: hidden;
    border-left: 1px dashed var(--color-text-muted);
    font-variant-numeric: normal;
    line-height: 1rem;
  }
  span {
    margin-inline: var(--space-1);
  }
  .flipped {
    border-right: 1px dashed var(--color-text-muted);
    border-left: 0;
  }
  .flipped span {
    text-align: right;
  }
</style>
