<!-- @component Sound and video play in place. Any other file can only be saved, since a document may hold a script. -->
<script lang="ts">
  import Paperclip from '@lucide/svelte/icons/paperclip';
  import { formatCount } from '../lib/format.ts';
  import type { Attached } from './attachments.ts';
  import { revealed } from './tokens.ts';

  const PLAYED = /^(audio|video)\/(?:mpeg|mp3|mp4|wav|x-wav|ogg|webm|flac|aac)$/;

  let { mediaType, base64, name }: Attached = $props();

  const player = $derived(PLAYED.exec(mediaType)?.[1]);
  const src = $derived(`data:${mediaType};base64,${base64}`);
  const title = $derived(revealed(name ?? 'Attachment'));
  const kilobytes = $derived(Math.ceil((base64.length * 0.75) / 1000));
</script>

<div class="stack tight" role="group" aria-label={title}>
  <p>
    <Paperclip size={14} />
    <bdi class="truncate">{title}</bdi>
    <span class="muted truncate">{mediaType} · {formatCount(kilobytes)} kB</span>
    <a
      class="text-button"
      href="data:application/octet-stream;base64,{base64}"
      download={title}
      aria-label="Save {title}"
    >
      Save
    </a>
  </p>
  {#if player === 'audio'}
    <audio controls {src}></audio>
  {:else if player}
    <!-- svelte-ignore a11y_media_has_caption -->
    <video controls {src}></video>
  {/if}
</div>

<style>
  div {
    padding: var(--space-2) 0.625rem;
    border: var(--border);
    border-radius: var(--radius-md);
    background: var(--color-surface);
    font: var(--text-sm) / 1.5 var(--font-sans);
  }
  p {
    display: flex;
    align-items: center;
    gap: var(--space-2);
  }
  a {
    flex: none;
    margin-left: auto;
  }
  audio,
  video {
    width: 100%;
    max-height: 20rem;
  }
</style>
