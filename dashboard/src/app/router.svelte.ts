import { type Params, withParams } from '../lib/url.ts';
import { type Bookmark, takeBookmark } from './arrival.ts';

interface Place {
  /** From the `/projects/ID` that starts the path. A link that lacks it gets the project last used. */
  projectId: number | undefined;
  /** The rest of the path, still escaped. */
  path: string;
  /** Every value of each parameter. */
  params: Record<string, string[]>;
}

function readHash(): Place {
  const [, projectId, path, query] = /^#?(?:\/projects\/(\d+))?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  const given = new URLSearchParams(query);
  return {
    projectId: projectId ? Number(projectId) : undefined,
    path: path || '/',
    params: Object.fromEntries([...given.keys()].map((name) => [name, given.getAll(name)])),
  };
}

/** Names the current entry of the history, if it has no name yet. */
function currentEntry(): number {
  if (history.state === null) history.replaceState(Math.random(), '');
  return history.state as number;
}

class Router {
  place: Place = $state.raw(readHash());
  /** One value of each parameter. */
  readonly params: Record<string, string | undefined> = $derived(
    Object.fromEntries(Object.entries(this.place.params).map(([name, values]) => [name, values.at(-1)])),
  );

  /** Changes with each step in the history, and not with `replace`. Back and Forward bring a bookmark. */
  visit: { entry: number; bookmark?: Bookmark } = $state.raw({ entry: currentEntry() });
  readonly #bookmarks: Record<number, Bookmark> = {};

  constructor() {
    // The browser would scroll before the page has its data.
    history.scrollRestoration = 'manual';
    addEventListener('hashchange', () => this.#arrive());
  }

  #arrive(): void {
    this.#bookmarks[this.visit.entry] = takeBookmark();
    const entry = currentEntry();
    this.visit = { entry, bookmark: this.#bookmarks[entry] };
    this.place = readHash();
  }

  href(path: string, params: Params = {}, projectId = this.place.projectId): string {
    return withParams(projectId === undefined ? `#${path}` : `#/projects/${projectId}${path}`, params);
  }

  /** This page with some parameters changed. */
  hrefWith(changes: Params): string {
    return this.href(this.place.path, { ...this.place.params, ...changes });
  }

  go(href: string): void {
    history.pushState(null, '', href);
    this.#arrive();
  }

  /** Leaves no entry in the history. */
  replace(href: string): void {
    history.replaceState(history.state, '', href);
    this.place = readHash();
  }
}

export const router = new Router();
