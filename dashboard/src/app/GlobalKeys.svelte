<!-- @component The keys that work on every page, and the dialogs that they open. A page's own keys come first. -->
<script lang="ts">
  import { isPlainKey, type Shortcut, shortcutsOfferedTo } from '../lib/shortcuts.ts';
  import { jumps } from './jumps.ts';
  import KeysDialog from './KeysDialog.svelte';
  import { overlay } from './overlay.svelte.ts';
  import { router } from './router.svelte.ts';
  import { toasts } from './toasts.svelte.ts';

  const CHORD_MS = 1500;

  let Palette: typeof import('./palette/Palette.svelte').default | undefined = $state();
  let pageKeys: Shortcut[] = $state.raw([]);
  let early = $state('');
  let previous: KeyboardEvent | undefined;

  function onclose(): void {
    overlay.open = undefined;
    pageKeys = [];
    early = '';
  }

  $effect(() => {
    if (overlay.open !== 'palette' || Palette) return;
    import('./palette/Palette.svelte').then(
      (module) => (Palette = module.default),
      () => {
        onclose();
        toasts.show('The search did not load.', { label: 'Reload', run: () => location.reload() });
      },
    );
  });

  /** Whether a page took a key is known only after its event has run its course. */
  const followsG = ({ timeStamp }: KeyboardEvent): boolean =>
    previous?.key === 'g' && !previous.defaultPrevented && timeStamp - previous.timeStamp < CHORD_MS;

  function onPlainKey(event: KeyboardEvent): void {
    if (followsG(event)) {
      // A slip after `g` must not dismiss or promote anything.
      event.stopPropagation();
      event.preventDefault();
      const jump = jumps().find(({ key }) => key === event.key);
      if (jump) router.go(router.href(`/${jump.slug}`));
    } else if (event.key === '?') {
      setTimeout(() => {
        if (event.defaultPrevented) return;
        pageKeys = shortcutsOfferedTo(event);
        overlay.open = 'keys';
      });
    }
    previous = event;
  }

  function onkeydowncapture(event: KeyboardEvent): void {
    if ((event.ctrlKey || event.metaKey) && event.key === 'k') {
      event.preventDefault();
      if (overlay.open === 'palette') onclose();
      // Leaving the page from under another dialog would lose what was typed there.
      else if (!document.querySelector('dialog[open]')) overlay.open = 'palette';
    } else if (overlay.open === 'palette' && !Palette) {
      // What is typed while it loads is meant for it, and not for the page's keys.
      event.stopPropagation();
      if (event.key === 'Escape') onclose();
      else if (event.key.length === 1 && isPlainKey(event)) early += event.key;
    } else if (isPlainKey(event)) {
      onPlainKey(event);
    }
  }
</script>

<svelte:window {onkeydowncapture} />

{#if overlay.open === 'keys'}
  <KeysDialog {pageKeys} {onclose} />
{:else if overlay.open === 'palette' && Palette}
  <Palette {early} {onclose} />
{/if}
