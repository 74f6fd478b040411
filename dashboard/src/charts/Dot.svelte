<!-- @component A series' marker, whose shape tells it apart without its colour. -->
<script lang="ts">
  import { colourOf, type Series, shapeOf } from './chart.ts';

  let { look }: { look: Series['look'] } = $props();
</script>

<span data-shape={shapeOf(look)} style:background={colourOf(look)}></span>

<style>
  span {
    display: block;
    flex: none;
    width: var(--dot-size, 0.625rem);
    aspect-ratio: 1;
    forced-color-adjust: none;
  }
  [data-shape='0'] {
    border-radius: 50%;
  }
  [data-shape='1'] {
    scale: 0.9;
  }
  [data-shape='2'] {
    scale: 1.2;
    clip-path: polygon(50% 0, 100% 90%, 0 90%);
  }
  [data-shape='3'] {
    scale: 1.25;
    clip-path: polygon(50% 0, 100% 50%, 50% 100%, 0 50%);
  }
</style>
