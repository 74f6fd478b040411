import { expect } from 'vitest';

/** For traces that were filled in with SQL. Totals leave them out until their buckets are marked. */
export const MARK_ALL = `
  insert into rollup_marks (project_id, buckets)
  select project_id, array_agg(distinct floor(extract(epoch from timestamp) / 900)::integer) from traces group by 1`;

/** Has one row, whose `stale` is 0 once the rollups have caught up. */
export const COUNT_STALE =
  'select ((select count(*) from rollup_marks) + (select count(*) from stale_buckets))::integer as stale';

const within = (value) => expect.toSatisfy((found) => Math.abs(found - value) <= value / 100, `within 1% of ${value}`);

/** Compares the overview with what the trace lists add up to. */
export async function expectOverviewToAgree(api, { timeZone = 'UTC', ...filters }) {
  const { periods, series, total } = await api.get(`/api/overview?${new URLSearchParams({ timeZone, ...filters })}`);
  const traces = await api.all(`/api/traces?${new URLSearchParams(filters)}`);
  const [edited, checked, failed] = await Promise.all(
    [{ feedback: 'edited' }, { checks: 'any' }, { checks: 'failed' }].map(
      async (own) => new Set(await api.found({ ...filters, ...own })),
    ),
  );

  function totalsOf(own) {
    if (!own.length) return null;
    const count = (holds) => own.filter(holds).length;
    const costs = own.flatMap(({ costUsd }) => costUsd ?? []);
    const latencies = own.map(({ latencyMs }) => latencyMs).sort((a, b) => a - b);
    const [p50, p95] = [0.5, 0.95].map((share) => within(latencies[Math.ceil(share * own.length) - 1]));
    return {
      traces: own.length,
      thumbsDown: count(({ thumbsDown }) => thumbsDown),
      errors: count(({ error }) => error !== null),
      edited: count(({ traceId }) => edited.has(traceId)),
      checked: count(({ traceId }) => checked.has(traceId)),
      failedChecks: count(({ traceId }) => failed.has(traceId)),
      priced: count(({ costUsd, unpricedCalls }) => costUsd !== null && !unpricedCalls),
      costUsd: costs.length
        ? expect.closeTo(
            costs.reduce((sum, cost) => sum + cost),
            9,
          )
        : null,
      latencyMs: { p50, p95 },
    };
  }

  expect({ total }).toMatchObject({ total: totalsOf(traces) });
  expect(new Set(series.map((one) => one.promptVersion))).toEqual(new Set(traces.map((one) => one.promptVersion)));
  for (const { promptVersion, points } of series) {
    const own = traces.filter((trace) => trace.promptVersion === promptVersion);
    const inPeriod = ({ from, to }) => own.filter(({ timestamp }) => from <= timestamp && timestamp < to);
    expect(points).toMatchObject(periods.map((period) => totalsOf(inPeriod(period))));
  }
}
