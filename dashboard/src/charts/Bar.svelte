<!-- @component A series' bar, whose pattern tells it apart without its colour. It fills its parent. -->
<script lang="ts">
  import { colourOf, type Series, shapeOf } from './chart.ts';

  let { look }: { look: Series['look'] } = $props();
</script>

<span data-shape={shapeOf(look)} style:background-color={colourOf(look)}></span>

<style>
  span {
    --stripe: color-mix(in srgb, var(--color-surface) 40%, transparent) 0 1px, transparent 1.5px 5px;
    display: block;
    height: 100%;
    border-radius: 2px;
    forced-color-adjust: none;
  }
  [data-shape='1'] {
    background-image: repeating-linear-gradient(135deg, var(--stripe));
  }
  [data-shape='2'] {
    background-image: repeating-linear-gradient(0deg, var(--stripe));
  }
  [data-shape='3'] {
    background-image: repeating-linear-gradient(45deg, var(--stripe));
  }
</style>
