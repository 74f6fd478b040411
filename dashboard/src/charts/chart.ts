export interface Point {
  value: number;
  /** What the value is, in words, such as "3 of 40 disliked (7.5%)". */
  text: string;
  /** The list of the traces behind it. */
  href: string;
}

export interface Series {
  /** Left out where a chart has only one. */
  name?: string;
  /** Picks its colour, its marker and its bars' pattern. `danger` is for failures. */
  look: number | 'danger';
  /** One for each period. */
  points: (Point | null)[];
}

export interface Period {
  label: string;
  /** For the axis. */
  tick: string;
}

/** Something that happened at one time. */
export interface Marker {
  label: string;
  /** In periods from the start, so 2.5 is the middle of the third. */
  position: number;
}

/** A point on the plot. Heights are shares of the plot's, from its foot. */
export interface Placed {
  key: string;
  series: Series;
  point: Point;
  column: number;
  /** Where its bar begins and ends. A line's point is at `top`. */
  base: number;
  top: number;
  /** The band of its column in which it is the nearest point, so that a small one is easy to hit. */
  reach: [number, number];
}

const COLOURS = 6;

export const colourOf = (look: Series['look']): string =>
  look === 'danger' ? 'var(--color-danger)' : `var(--color-series-${(look % COLOURS) + 1})`;

/** Which of four markers and patterns. There are six colours, so twelve series differ in one or the other. */
export const shapeOf = (look: Series['look']): number => (look === 'danger' ? 0 : look % 4);

/** A round number at or above the value, whose half is round too. */
export function roundTop(value: number, whole: boolean): number {
  const least = whole ? Math.max(2, value) : value;
  const power = 10 ** Math.floor(Math.log10(least));
  const tops = [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].map((factor) => Number((factor * power).toPrecision(2)));
  return tops.find((top) => top >= least && (!whole || top % 2 === 0)) ?? least;
}

export function highestOf(series: Series[], columns: number, stacked: boolean): number {
  const heights = Array.from({ length: columns }, (_, column) => {
    const values = series.map(({ points }) => points[column]?.value ?? 0);
    return stacked ? values.reduce((sum, value) => sum + value, 0) : Math.max(0, ...values);
  });
  return Math.max(0, ...heights);
}

/** The points of one column, from the foot up. The first series ends up on top. */
export function placeColumn(series: Series[], column: number, scaleTop: number, stacked: boolean): Placed[] {
  let height = 0;
  const placed = series
    .toReversed()
    .flatMap((one) => {
      const point = one.points[column];
      if (!point) return [];
      const base = stacked ? height : 0;
      height = base + point.value / scaleTop;
      return { key: `${column} ${one.name ?? ''} ${one.look}`, series: one, point, column, base, top: height };
    })
    .sort((a, b) => a.top - b.top);
  // Each keeps a band of its own, even where points lie on one another.
  const least = Math.min(0.08, 1 / placed.length);
  let foot = 0;
  return placed.map((own, index) => {
    const above = placed[index + 1];
    const wanted = above ? (stacked ? own.top : (own.top + above.top) / 2) : 1;
    const reach: Placed['reach'] = [
      foot,
      Math.min(Math.max(wanted, foot + least), 1 - least * (placed.length - 1 - index)),
    ];
    foot = reach[1];
    return { ...own, reach };
  });
}

/** In units of columns across and of the plot's height down. A period with no point breaks the line. */
export function pathOf({ points }: Series, scaleTop: number): string {
  return points
    .map((point, column) =>
      point ? `${points[column - 1] ? 'L' : 'M'}${column + 0.5} ${1 - point.value / scaleTop}` : '',
    )
    .join('');
}

/** Where a key leads from a point: along its series where that goes on, or up and down its column. */
export function stepFrom(columns: Placed[][], from: Placed, key: string): Placed | undefined {
  const filled = columns.filter((column) => column.length);
  const place = filled.findIndex(([first]) => first?.column === from.column);
  const own = filled[place] ?? [];
  const rise = { ArrowUp: 1, ArrowDown: -1 }[key];
  if (rise) return own[own.indexOf(from) + rise] ?? from;
  const next = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: filled.length - 1 }[key];
  if (next === undefined) return undefined;
  const column = filled[next] ?? own;
  return column.find(({ series }) => series === from.series) ?? column.at(-1);
}
