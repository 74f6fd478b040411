<script lang="ts">
  import TextField from '../ui/TextField.svelte';

  let { value = $bindable() }: { value: string } = $props();
</script>

<TextField
  label="Requests a minute"
  hint="Over all runs and workers, retries included."
  type="number"
  min={1}
  placeholder="No limit"
  bind:value
/>
