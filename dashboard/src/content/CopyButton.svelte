<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import { toasts } from '../app/toasts.svelte.ts';
  import Tool from './Tool.svelte';

  const CONFIRMED_MS = 1500;

  let { label, text }: { label: string; text: () => string } = $props();
  let copied = $state(false);

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text());
    copied = true;
    setTimeout(() => (copied = false), CONFIRMED_MS);
  }
</script>

<!-- Plain HTTP has no clipboard. -->
{#if isSecureContext}<Tool
    label={copied ? 'Copied' : label}
    icon={copied ? Check : Copy}
    onclick={() => copy().catch(toasts.error)}
  />{/if}
