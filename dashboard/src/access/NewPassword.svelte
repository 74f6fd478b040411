<script lang="ts">
  import TextField from '../ui/TextField.svelte';

  let {
    label = 'New password',
    more = '',
    value = $bindable(),
  }: { label?: string; more?: string; value: string } = $props();
</script>

<TextField
  {label}
  hint="At least 10 characters. {more}"
  type="password"
  autocomplete="new-password"
  minlength={10}
  maxlength={256}
  required
  bind:value
/>
