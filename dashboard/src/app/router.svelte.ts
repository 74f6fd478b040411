import { type Params, withParams } from '../lib/url.ts';

interface Place {
  /** From the `/projects/ID` that starts the path. A link that lacks it gets the project last used. */
  projectId: number | undefined;
  /** The rest of the path, still escaped. */
  path: string;
  params: Params;
}

function readHash(): Place {
  const [, projectId, path, query] = /^#?(?:\/projects\/(\d+))?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return {
    projectId: projectId ? Number(projectId) : undefined,
    path: path || '/',
    params: Object.fromEntries(new URLSearchParams(query)),
  };
}

class Router {
  place: Place = $state.raw(readHash());

  constructor() {
    addEventListener('hashchange', () => (this.place = readHash()));
  }

  get params(): Params {
    return this.place.params;
  }

  href(path: string, params: Params = {}, projectId = this.place.projectId): string {
    return withParams(projectId === undefined ? `#${path}` : `#/projects/${projectId}${path}`, params);
  }

  /** This page with some parameters changed. */
  hrefWith(changes: Params): string {
    return this.href(this.place.path, { ...this.params, ...changes });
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
