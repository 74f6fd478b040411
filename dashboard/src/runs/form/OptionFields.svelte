<!-- @component How many draws and at what cost, with the rarer options folded away. `children` join those. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { type Snippet, untrack } from 'svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import TextField from '../../ui/TextField.svelte';
  import CostCapField from './CostCapField.svelte';
  import type { OptionTexts } from './options.ts';

  interface Props {
    texts: OptionTexts;
    repeats: [min: number, max: number];
    /** Only a dev run may leave cases out. */
    subset?: boolean;
    /** One of the `children` is set. */
    unfolded?: boolean;
    children?: Snippet;
  }

  let { texts = $bindable(), repeats, subset = false, unfolded = false, children }: Props = $props();

  // An option that is already set must not be out of sight.
  let open = $state(
    untrack(() => unfolded) ||
      !!(texts.tags || texts.sample || texts.concurrency || texts.drawsPerMinute || texts.stream),
  );
</script>

<div class="columns fields">
  <TextField
    label="Draws per case"
    hint="Answers vary, so each case is tried this often."
    type="number"
    min={repeats[0]}
    max={repeats[1]}
    required
    bind:value={texts.repeats}
  />
  <CostCapField hint="It stops there, and can be resumed." bind:value={texts.maxCostUsd} />
</div>
<details bind:open oninvalidcapture={(event) => (event.currentTarget.open = true)}>
  <summary><span><ChevronRight size={15} /></span>More options</summary>
  <div class="stack">
    {@render children?.()}
    {#if subset}
      <div class="columns fields">
        <TextField
          label="Only these tags"
          hint="Separate them with commas."
          placeholder="Any"
          bind:value={texts.tags}
        />
        <TextField
          label="Sample of cases"
          hint="At random, and the same ones each time."
          placeholder="All"
          type="number"
          min={1}
          bind:value={texts.sample}
        />
      </div>
    {/if}
    <div class="columns fields">
      <TextField
        label="Draws at once"
        placeholder="The server's limit"
        type="number"
        min={1}
        max={1000}
        bind:value={texts.concurrency}
      />
      <TextField
        label="Draws per minute"
        placeholder="No limit"
        type="number"
        min={1}
        step="any"
        bind:value={texts.drawsPerMinute}
      />
    </div>
    <Checkbox label="Stream the answers" hint="Measures a prompt's time to first token." bind:checked={texts.stream} />
  </div>
</details>

<style>
  summary {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    width: fit-content;
    font-size: var(--text-sm);
    font-weight: var(--weight-medium);
    cursor: pointer;
  }
  span {
    display: flex;
  }
  [open] span {
    rotate: 90deg;
  }
  [open] summary {
    margin-bottom: var(--space-3);
  }
</style>
