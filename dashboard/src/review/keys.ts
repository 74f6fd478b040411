import { links } from '../app/links.ts';
import { router } from '../app/router.svelte.ts';
import { session } from '../app/session.svelte.ts';
import { MODIFIER, type Shortcut } from '../lib/shortcuts.ts';
import type { ReviewQueue } from './queue.svelte.ts';

export interface KeyGroup {
  title: string;
  /** One without `run` is only listed. With `keys`, it stands for several. */
  keys: (Omit<Shortcut, 'run'> & { run?: (key: string) => void; keys?: string[] })[];
}

/** `press` works the control of the case form that has this key. */
export function keysOf(queue: ReviewQueue, press: (key: string) => void, help: () => void): KeyGroup[] {
  const visit = (link: (traceId: string) => string) => () => queue.currentId && router.go(link(queue.currentId));
  const moving: KeyGroup = {
    title: 'Move',
    keys: [
      { key: 'j', description: 'Next trace', run: () => queue.move(1), repeats: true },
      { key: 'k', description: 'Previous trace', run: () => queue.move(-1), repeats: true },
      {
        key: 'i',
        description: 'Into its group of near-duplicates, and out',
        run: () => queue.groupHref && router.go(queue.groupHref),
      },
      { key: 'o', description: 'Open the whole trace', run: visit(links.trace) },
      { key: `${MODIFIER} K`, description: 'Search, or go to another page' },
      { key: '?', description: 'List these keys', run: help },
    ],
  };
  if (!session.can('edit')) return [moving];
  return [
    moving,
    {
      title: 'Decide',
      keys: [
        { key: 'p', description: 'Promote to a case', run: press },
        { key: `${MODIFIER} Enter`, description: 'Promote while typing' },
        { key: 'd', description: 'Dismiss', run: () => queue.dismiss(false) },
        { key: 'a', description: 'Dismiss all of the group', run: () => queue.dismiss(true) },
        { key: 'l', description: 'Open in the playground', run: visit((trace) => links.playground({ trace })) },
        { key: 'u', description: 'Undo, as far back as you like', run: queue.undo },
      ],
    },
    {
      title: 'Write the case',
      keys: [
        { key: 's', description: 'Add every suggestion', run: press },
        { key: '1–9', keys: [...'123456789'], description: 'Add or remove one suggestion', run: press },
        { key: 'e', description: 'What it must include', run: press },
        { key: 'x', description: 'What it must not include', run: press },
        { key: 't', description: 'Tag', run: press },
        { key: 'Esc', description: 'Leave a field' },
      ],
    },
    {
      title: 'Rubric',
      keys: [
        { key: 'w', description: 'Write one', run: press },
        { key: 'r', description: 'Have the model draft one', run: press },
        { key: 'y', description: 'Accept the draft', run: press },
        { key: 'n', description: 'Discard the draft', run: press },
        { key: 'c', description: 'Try the rubric and judges on this answer', run: press },
      ],
    },
  ];
}

export function shortcutsOf(groups: KeyGroup[]): Shortcut[] {
  return groups
    .flatMap(({ keys }) => keys)
    .flatMap(({ run, keys, ...listed }) =>
      run ? (keys ?? [listed.key]).map((key) => ({ ...listed, key, run: () => run(key) })) : [],
    );
}
