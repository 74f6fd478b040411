<script lang="ts">
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Copyable from '../../ui/Copyable.svelte';
  import type { WebhookWithSecret } from './api.ts';

  let { webhook, ondone }: { webhook: WebhookWithSecret; ondone: () => void } = $props();
</script>

<Card
  title="Copy the secret of “{webhook.name}” now"
  note="A Standard Webhooks library checks signatures with it. It will not be shown again."
>
  {#snippet actions()}<Button onclick={ondone}>Done</Button>{/snippet}
  <Copyable text={webhook.secret} label="Copy the secret" />
</Card>
