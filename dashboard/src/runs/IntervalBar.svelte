<script lang="ts">
  import { describeInterval, type Interval, RATE_SCALE, type Scale } from './scales.ts';

  let { value, interval, scale = RATE_SCALE }: { value: number; interval: Interval; scale?: Scale } = $props();

  const at = (point: number): number => ((point - scale.min) / (scale.max - scale.min)) * 100;
</script>

<div role="img" aria-label="{scale.format(value)}, {describeInterval(interval, scale)}">
  {#if scale.min < 0}<span class="zero" style:left="{at(0)}%"></span>{/if}
  <span class="band" style:left="{at(interval[0])}%" style:right="{100 - at(interval[1])}%"></span>
  <span class="dot" style:left="{at(value)}%"></span>
</div>

<style>
  div {
    position: relative;
    display: flex;
    align-items: center;
    height: 1.25rem;
    background: linear-gradient(var(--color-border) 0 0) center / 100% 2px no-repeat;
  }
  span {
    position: absolute;
  }
  .zero {
    height: 100%;
    border-left: 1px solid var(--color-text-muted);
  }
  .band {
    height: 8px;
    border-radius: 4px;
    background: var(--color-accent);
  }
  .dot {
    width: 14px;
    height: 14px;
    translate: -50%;
    border: 2px solid var(--color-surface);
    border-radius: 50%;
    background: var(--color-text);
  }
</style>
