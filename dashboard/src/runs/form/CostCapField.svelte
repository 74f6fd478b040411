<script lang="ts">
  import TextField from '../../ui/TextField.svelte';

  let { value = $bindable(), ...field }: { value: string; hint?: string; required?: boolean } = $props();
</script>

<TextField label="Cost cap in USD" placeholder="None" type="number" min={0} step="any" {...field} bind:value />
