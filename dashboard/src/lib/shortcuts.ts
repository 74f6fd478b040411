export interface Shortcut {
  key: string;
  description: string;
  run: () => void;
  /** Holding the key down repeats it. Off for whatever changes data. */
  repeats?: boolean;
}

const fieldOf = ({ target }: KeyboardEvent): HTMLElement | null =>
  target instanceof Element ? target.closest('input, select, textarea') : null;

const isTaken = (event: KeyboardEvent): boolean =>
  event.ctrlKey || event.metaKey || event.altKey || !!document.querySelector('dialog[open]');

/** A key that is not meant for a field, a dialog or the browser. */
export const isPlainKey = (event: KeyboardEvent): boolean => !isTaken(event) && !fieldOf(event);

const offered = new WeakMap<KeyboardEvent, Shortcut[]>();

/** The shortcuts of every handler that saw this key, which are those of the page on screen. */
export const shortcutsOfferedTo = (event: KeyboardEvent): Shortcut[] => offered.get(event) ?? [];

/** A `keydown` handler that stays out of the way of typing, of dialogs and of the browser's own keys. */
export function onShortcut(shortcuts: Shortcut[]): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key === 'Escape' && !event.isComposing && !isTaken(event)) {
      const field = fieldOf(event);
      if (field) return field.blur();
    }
    if (!isPlainKey(event)) return;
    offered.set(event, [...shortcutsOfferedTo(event), ...shortcuts]);
    const shortcut = shortcuts.find(({ key }) => key === event.key);
    if (!shortcut || (event.repeat && !shortcut.repeats)) return;
    event.preventDefault();
    shortcut.run();
  };
}

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';
