export interface Shortcut {
  key: string;
  description: string;
  run: () => void;
  /** Holding the key down repeats it. Off for whatever changes data. */
  repeats?: boolean;
}

/** A `keydown` handler that stays out of the way of typing, of dialogs and of the browser's own keys. */
export function onShortcut(shortcuts: Shortcut[]): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
    const field = event.target instanceof Element && event.target.closest<HTMLElement>('input, select, textarea');
    if (field) {
      if (event.key === 'Escape' && !event.isComposing) field.blur();
      return;
    }
    const shortcut = shortcuts.find(({ key }) => key === event.key);
    if (!shortcut || (event.repeat && !shortcut.repeats)) return;
    event.preventDefault();
    shortcut.run();
  };
}

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';
