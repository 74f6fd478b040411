import FolderOpen from '@lucide/svelte/icons/folder-open';
import Keyboard from '@lucide/svelte/icons/keyboard';
import Plus from '@lucide/svelte/icons/plus';
import type { Permission } from '../../api/types.ts';
import type { Icon } from '../../ui/types.ts';
import { jumps } from '../jumps.ts';
import { isAllowed, isSetting } from '../menu.ts';
import { overlay } from '../overlay.svelte.ts';
import { router } from '../router.svelte.ts';
import { HOME, SECTIONS } from '../sections.ts';
import { session } from '../session.svelte.ts';
import { theme, THEMES } from '../theme.svelte.ts';

export interface Command {
  label: string;
  icon: Icon;
  /** Shown beside the label, and searched too. */
  note?: string;
  keys?: string[];
  run: () => unknown;
}

/** The label of each `Opener`, its page, and the permission that it needs. */
const FORMS: [label: string, path: string, needs: Permission][] = [
  ['New run', '/runs', 'edit'],
  ['New release check', '/release-checks', 'release'],
  ['New dataset', '/datasets', 'edit'],
  ['New prompt', '/prompts', 'edit'],
  ['New judge', '/judges', 'edit'],
  ['New schedule', '/schedules', 'edit'],
  ['New monitor', '/monitors', 'edit'],
  ['New key', '/keys', 'admin'],
  ['New provider', '/connections', 'admin'],
  ['New webhook', '/webhooks', 'admin'],
  ['Invite', '/members', 'admin'],
];

export const goTo = (href: string) => (): void => router.go(href);

export function pageCommands(): Command[] {
  return SECTIONS.filter((section) => (!section.under || section.tab) && isAllowed(section)).map((section) => {
    const jump = jumps().find(({ slug }) => slug === section.slug);
    return {
      label: section.label,
      icon: section.icon,
      note: isSetting(section) ? 'Settings' : undefined,
      keys: jump && ['g', jump.key],
      run: goTo(router.href(`/${section.slug}`)),
    };
  });
}

export function actionCommands(): Command[] {
  const forms = FORMS.filter(([, , needs]) => session.can(needs));
  return [
    ...forms.map(([label, path]) => ({ label, icon: Plus, run: goTo(router.href(path, { dialog: label })) })),
    ...THEMES.map(({ value, label, icon }) => ({ label, icon, run: () => theme.choose(value) })),
    { label: 'Keyboard shortcuts', icon: Keyboard, keys: ['?'], run: () => (overlay.open = 'keys') },
  ];
}

export function projectCommands(): Command[] {
  const others = session.current?.projects.filter(({ id }) => id !== session.projectId) ?? [];
  return others.map(({ id, name }) => ({ label: name, icon: FolderOpen, run: goTo(router.href(HOME, {}, id)) }));
}
