/** Map.groupBy, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The sum of what is known. It is null, not 0, when nothing is. */
export function sumKnown(values: readonly (number | null)[]): number | null {
  return values.reduce((sum, value) => (value === null ? sum : (sum ?? 0) + value), null);
}

const TURN_MS = 20;

/** A map that lets other requests be answered while it works through a long list. */
export async function mapInTurns<Item, Result>(
  items: readonly Item[],
  change: (item: Item, position: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let turnStart = performance.now();
  for (const [position, item] of items.entries()) {
    if (performance.now() - turnStart > TURN_MS) {
      await new Promise((resume) => setTimeout(resume));
      turnStart = performance.now();
    }
    results.push(change(item, position));
  }
  return results;
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Runs of items that weigh at most `limit` together. One that is heavier stands alone. */
export function slicesOf<Item>(items: Iterable<Item>, limit: number, weightOf = (_item: Item): number => 1): Item[][] {
  const slices: Item[][] = [];
  let room = 0;
  for (const item of items) {
    const weight = weightOf(item);
    const open = weight <= room ? slices.at(-1) : undefined;
    if (open) open.push(item);
    else slices.push([item]);
    room = (open ? room : limit) - weight;
  }
  return slices;
}
