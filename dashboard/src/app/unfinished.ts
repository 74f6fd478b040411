import { session } from './session.svelte.ts';

// Unfinished work outlives a move and a reload. It may quote a trace, so it never outlives the tab or the sign-in.
const PREFIX = 'goldtrace.unfinished.';

/** Starts the `sessionStorage` keys of whoever is signed in now, in the project that is open now. */
export const prefixOf = (kind: string): string =>
  PREFIX + JSON.stringify([kind, session.projectId, session.current?.email ?? session.current?.name]);

export const keysUnder = (prefix: string): string[] =>
  Object.keys(sessionStorage).filter((key) => key.startsWith(prefix));

export function forgetUnfinishedWork(): void {
  for (const key of keysUnder(PREFIX)) sessionStorage.removeItem(key);
}
