import type { TreeSpan } from '../api/types.ts';
import { router } from '../app/router.svelte.ts';
import { valuesOf } from '../lib/url.ts';
import { ancestorsOf, type SpanRow, spanRows } from './span-rows.ts';

/** The first row, which stands for the trace as a whole. */
export const WHOLE: SpanRow = { id: '', depth: 0, descendants: 0, looped: false, startMs: 0 };

/** The rows of a trace, and which are selected and folded. The URL holds `span`, `fold=all` and the exceptions, `flip`. */
export class Tree {
  readonly #spans: () => TreeSpan[];
  readonly rows: SpanRow[] = $derived.by(() => [WHOLE, ...spanRows(this.#spans())]);
  readonly totalMs: number = $derived(
    this.rows.reduce((end, { startMs, span }) => Math.max(end, startMs + (span?.latencyMs ?? 0)), 0),
  );
  /** Runs ahead of the URL while a key is held, so that the spans passed over are not loaded. */
  selectedId: string = $derived(router.params.span ?? '');
  readonly selected: SpanRow | undefined = $derived(this.rows.find(({ id }) => id === this.selectedId));
  readonly allFolded: boolean = $derived(router.params.fold === 'all');
  readonly #flipped = $derived(valuesOf(router.place.params.flip));
  readonly #aboveSelected = $derived(ancestorsOf(this.selected));

  readonly visible: SpanRow[] = $derived.by(() => {
    let hiddenUpTo = -1;
    return this.rows.filter((row, index) => {
      if (index <= hiddenUpTo) return false;
      if (this.isFolded(row)) hiddenUpTo = index + row.descendants;
      return true;
    });
  });
  readonly index: number = $derived(this.visible.indexOf(this.selected ?? WHOLE));

  constructor(spans: () => TreeSpan[]) {
    this.#spans = spans;
  }

  isFolded(row: SpanRow): boolean {
    return row.descendants > 0 && this.allFolded !== this.#flipped.includes(row.id) && !this.#aboveSelected.has(row);
  }

  select(id: string): void {
    if (id !== (router.params.span ?? '')) router.replace(router.hrefWith({ span: id }));
    this.selectedId = id;
  }

  toggle(row: SpanRow): void {
    const others = this.#flipped.filter((id) => id !== row.id);
    const flip = this.isFolded(row) === this.allFolded ? [...others, row.id] : others;
    router.replace(router.hrefWith({ flip, span: this.#aboveSelected.has(row) ? row.id : this.selectedId }));
  }

  toggleAll(): void {
    const change = this.allFolded ? { fold: undefined } : { fold: 'all', span: undefined };
    router.replace(router.hrefWith({ ...change, flip: undefined }));
  }

  /** Folds or unfolds if the key does that. Returns the row that it leads to, or undefined if it is no key of a tree. */
  press(key: string): SpanRow | undefined {
    const row = this.selected ?? WHOLE;
    const folded = this.isFolded(row);
    const step = (by: number): SpanRow | undefined =>
      this.visible[Math.max(0, Math.min(this.index + by, this.visible.length - 1))];
    if (row.descendants && key === (folded ? 'ArrowRight' : 'ArrowLeft')) {
      this.toggle(row);
      return row;
    }
    if (key === 'ArrowLeft') return row.parent ?? row;
    if (key === 'ArrowRight') return row.descendants ? step(1) : row;
    const by = STEPS[key];
    return by === undefined ? undefined : step(by);
  }
}

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  j: 1,
  ArrowUp: -1,
  k: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};
