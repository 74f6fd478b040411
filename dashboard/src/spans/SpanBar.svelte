<!-- @component One bar of the waterfall, in the `--colour` of its row. The wait for the first token is paler. -->
<script lang="ts">
  import { formatDuration } from '../lib/format.ts';

  interface Props {
    startMs: number;
    lengthMs: number;
    firstTokenMs: number | null;
    totalMs: number;
  }

  let { startMs, lengthMs, firstTokenMs, totalMs }: Props = $props();

  const percent = (ms: number, ofMs: number): string => `${ofMs ? Math.min(100, (100 * ms) / ofMs) : 0}%`;
</script>

<span class="figures truncate muted">
  {#if firstTokenMs !== null}<span class="wide-only">first token {formatDuration(firstTokenMs)} ·</span>{/if}
  {formatDuration(lengthMs)}
</span>
<span class="track" title="Starts after {formatDuration(startMs)}">
  <span
    class="bar"
    style:--start={percent(startMs, totalMs)}
    style:--waiting={percent(firstTokenMs ?? 0, lengthMs)}
    style:width={percent(lengthMs, totalMs)}
  ></span>
</span>

<style>
  .figures {
    font-size: var(--text-xs);
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
  .track {
    display: block;
    margin-block: 3px;
    border-radius: 3px;
    background: var(--color-hover);
  }
  .bar {
    display: block;
    min-width: 3px;
    height: 8px;
    margin-left: min(var(--start), 100% - 3px);
    border-radius: inherit;
    background: linear-gradient(
      to right,
      color-mix(in srgb, var(--colour) 40%, transparent) var(--waiting),
      var(--colour) 0
    );
  }
</style>
