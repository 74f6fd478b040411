/** How a page was left, so that Back can return to it. */
export interface Bookmark {
  scrollY: number;
  /** The link that had the focus. */
  href: string | null | undefined;
}

const PATIENCE_MS = 3000;

export const takeBookmark = (): Bookmark => ({ scrollY, href: document.activeElement?.getAttribute('href') });

/** A page fills in as its data arrives, so this tries until it fits or the user takes over. Gives a way to stop it. */
export function returnTo(bookmark: Bookmark, main: HTMLElement): () => void {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const signal = AbortSignal.any([stopping.signal, AbortSignal.timeout(PATIENCE_MS)]);
  for (const type of ['wheel', 'pointerdown', 'keydown']) addEventListener(type, stop, { signal, passive: true });

  function attempt(): void {
    if (signal.aborted) return;
    const link = bookmark.href ? main.querySelector<HTMLElement>(`a[href="${CSS.escape(bookmark.href)}"]`) : null;
    link?.focus({ preventScroll: true });
    scrollTo(0, bookmark.scrollY);
    if (Math.abs(scrollY - bookmark.scrollY) < 1 && (link || !bookmark.href)) stop();
    else requestAnimationFrame(attempt);
  }
  attempt();
  return stop;
}
