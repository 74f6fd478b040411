<script lang="ts">
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Copyable from '../ui/Copyable.svelte';

  let { title, key, ondone }: { title: string; key: string; ondone: () => void } = $props();
</script>

<Card {title} note="Only a hash is stored, so it will not be shown again.">
  {#snippet actions()}<Button onclick={ondone}>Done</Button>{/snippet}
  <Copyable text={key} label="Copy the key" />
</Card>
