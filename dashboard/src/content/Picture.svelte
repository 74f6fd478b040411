<!-- @component An image that came inside a trace. One that is elsewhere is named and never fetched. -->
<script lang="ts">
  import ImageOff from '@lucide/svelte/icons/image-off';
  import Notice from '../ui/Notice.svelte';
  import { isInlineImage } from './readable.ts';
  import Text from './Text.svelte';

  let { url, alt, lines = 10 }: { url: string; alt?: string; lines?: number } = $props();
  let brokenUrl = $state('');
  let enlarged = $state(false);
</script>

{#if isInlineImage(url) && brokenUrl !== url}
  <button type="button" aria-pressed={enlarged} title="Enlarge" onclick={() => (enlarged = !enlarged)}>
    <img src={url} style:--lines={lines} alt={alt || 'Sent with the message'} onerror={() => (brokenUrl = url)} />
  </button>
{:else}
  <Notice tone="neutral" icon={ImageOff}>
    {url.startsWith('data:') ? 'An image that cannot be shown.' : 'An image at another address, which is not loaded.'}
    <div class="muted"><Text text={alt ? `${alt}: ${url}` : url} lines={2} /></div>
  </Notice>
{/if}

<style>
  button {
    display: block;
    width: fit-content;
    cursor: zoom-in;
  }
  img {
    display: block;
    max-width: 100%;
    max-height: calc(var(--lines) * 1lh);
    border: var(--border);
    border-radius: var(--radius-md);
  }
  [aria-pressed='true'] {
    cursor: zoom-out;
  }
  [aria-pressed='true'] img {
    max-height: none;
  }
</style>
