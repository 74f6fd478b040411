import { type Params, withParams } from '../lib/url.ts';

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

class Router {
  place: Place = $state.raw(readHash());
  /** One value of each parameter. */
  readonly params: Record<string, string | undefined> = $derived(
    Object.fromEntries(Object.entries(this.place.params).map(([name, values]) => [name, values.at(-1)])),
  );

  constructor() {
    addEventListener('hashchange', () => (this.place = readHash()));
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
    this.place = readHash();
  }

  /** Leaves no entry in the history. */
  replace(href: string): void {
    history.replaceState(null, '', href);
    this.place = readHash();
  }
}

export const router = new Router();
