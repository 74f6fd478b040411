<!-- @component Estimates with their intervals, above one shared axis. -->
<script lang="ts">
  import IntervalBar from './IntervalBar.svelte';
  import { describeInterval, type Interval, RATE_SCALE, type Scale } from './scales.ts';

  interface Estimate {
    label: string;
    note?: string;
    value: number;
    interval: Interval;
  }

  let { estimates, scale = RATE_SCALE }: { estimates: Estimate[]; scale?: Scale } = $props();
</script>

<div class="stack tight">
  {#each estimates as { label, note, value, interval } (label)}
    <div>
      <p class="row apart">
        <span class="truncate">
          <bdi>{label}</bdi>
          {#if note}<span class="muted">· {note}</span>{/if}
        </span>
        <span>
          <strong>{scale.format(value)}{scale.unit}</strong>
          <span class="muted">{describeInterval(interval, scale)}</span>
        </span>
      </p>
      <IntervalBar {value} {interval} {scale} />
    </div>
  {/each}
  <div class="axis muted" aria-hidden="true">
    {#each [scale.min, (scale.min + scale.max) / 2, scale.max] as tick (tick)}<span>{scale.format(tick)}</span>{/each}
  </div>
</div>

<style>
  p {
    row-gap: 0;
    font-size: var(--text-sm);
  }
  strong {
    margin-right: var(--space-1);
  }
  .axis {
    display: grid;
    grid-template-columns: 1fr auto 1fr;
    margin-top: calc(-1 * var(--space-2));
    font-size: var(--text-xs);
  }
  .axis :last-child {
    text-align: right;
  }
</style>
