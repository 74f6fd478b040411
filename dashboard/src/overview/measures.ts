import { links } from '../app/links.ts';
import type { Point, Series } from '../charts/chart.ts';
import { formatCost, formatCount, formatDuration, formatRate, plural } from '../lib/format.ts';
import type { Params } from '../lib/url.ts';
import { MEASURES as COMPARED } from '../versions/measures.ts';
import type { Overview, Totals, VersionSeries } from './api.ts';

export interface Measure {
  label: string;
  /** For a column's head. */
  short?: string;
  format: (value: number) => string;
  /** The least that its scale reaches. */
  least: number;
  /** Picks the traces behind it. */
  filters: Params;
  /** Null when no trace counts. `basis` gives the length of the list behind it. */
  read: (totals: Totals) => { value: number; basis?: string } | null;
  /** What to do when it has no value at all. */
  advice?: { text: string; link: string; href: () => string };
}

function rate(label: string, filters: Params, events: (totals: Totals) => [number, number]): Measure {
  const read: Measure['read'] = (totals) => {
    const [count, of] = events(totals);
    return of ? { value: count / of, basis: `${formatCount(count)} of ${formatCount(of)}` } : null;
  };
  return { label, format: formatRate, least: 0.02, filters, read };
}

const latency = (label: string, short: string, percentile: 'p50' | 'p95'): Measure => ({
  label,
  short,
  format: formatDuration,
  least: 2,
  filters: {},
  read: ({ latencyMs, traces }) => ({ value: latencyMs[percentile], basis: plural(traces, 'trace') }),
});

export const TRAFFIC: Measure = {
  label: 'Traces',
  format: formatCount,
  least: 2,
  filters: {},
  read: ({ traces }) => ({ value: traces }),
};

export const MEASURES: Measure[] = [
  TRAFFIC,
  rate('Thumbs down', COMPARED.thumbsDownRate.filters, ({ thumbsDown, traces }) => [thumbsDown, traces]),
  rate('Edited', COMPARED.editRate.filters, ({ edited, traces }) => [edited, traces]),
  rate('Errors', COMPARED.errorRate.filters, ({ errors, traces }) => [errors, traces]),
  {
    ...rate('Check failures', COMPARED.checkFailureRate.filters, ({ failedChecks, checked }) => [
      failedChecks,
      checked,
    ]),
    advice: { text: 'No monitor checked these traces.', link: 'Add a monitor', href: links.monitors },
  },
  {
    label: 'Cost of a trace',
    short: 'Mean cost',
    format: formatCost,
    least: 0.000002,
    filters: COMPARED.costUsd.filters,
    read: ({ meanCostUsd, priced }) =>
      meanCostUsd === null ? null : { value: meanCostUsd, basis: `${formatCount(priced)} priced` },
    advice: { text: 'No trace has tokens and a price.', link: 'See the prices', href: () => links.prices() },
  },
  latency('Median latency', 'Median', 'p50'),
  latency('95th percentile latency', '95th percentile', 'p95'),
];

export const nameOf = ({ promptVersion }: VersionSeries): string => promptVersion ?? 'No version';

export const filtersOf = ({ promptVersion }: VersionSeries): Params =>
  promptVersion === null ? { versioned: 'false' } : { promptVersion };

/** The filters that list every trace of the overview. */
export const rangeOf = ({ periods }: Overview, scope: Params): Params => ({
  ...scope,
  from: periods[0]?.from,
  to: periods.at(-1)?.to,
});

export function seriesOf({ series, periods }: Overview, measure: Measure, scope: Params): Series[] {
  return series.map((version, look) => ({
    name: nameOf(version),
    look,
    points: version.points.map((totals, index): Point | null => {
      const found = totals && measure.read(totals);
      if (!found) return null;
      const { value, basis } = found;
      return {
        value,
        text: basis ? `${measure.format(value)} (${basis})` : plural(value, 'trace'),
        href: links.traces({ ...scope, ...filtersOf(version), ...measure.filters, ...periods[index] }),
      };
    }),
  }));
}
