<!-- @component A share, drawn beside the number that states it. -->
<script lang="ts">
  import type { Tone } from './types.ts';

  let { share, tone }: { share: number; tone: Tone } = $props();
</script>

<span class="meter" data-tone={tone}><span style:width="{share * 100}%"></span></span>

<style>
  .meter {
    display: inline-flex;
    width: var(--meter-width, 4.5rem);
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--color-border);
    vertical-align: middle;
  }
  .meter span {
    background: var(--tone);
  }
</style>
