<script lang="ts">
  import TextField from '../ui/TextField.svelte';

  let { value = $bindable() }: { value: string } = $props();
</script>

<TextField
  label="Weight"
  hint="A case of weight 2 counts twice in a pass rate."
  type="number"
  min="0.001"
  max="1000000"
  step="any"
  required
  bind:value
/>
