import Monitor from '@lucide/svelte/icons/monitor';
import Moon from '@lucide/svelte/icons/moon';
import Sun from '@lucide/svelte/icons/sun';

export const THEMES = [
  { value: 'system', label: 'System theme', icon: Monitor },
  { value: 'light', label: 'Light theme', icon: Sun },
  { value: 'dark', label: 'Dark theme', icon: Moon },
];

const { dataset } = document.documentElement;

class Theme {
  /** index.html applies the stored choice, before anything is painted. */
  current: string = $state(dataset.theme ?? 'system');

  choose(value: string): void {
    this.current = dataset.theme = value;
    localStorage.setItem('goldtrace.theme', value);
  }
}

export const theme = new Theme();
