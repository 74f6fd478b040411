import { sql } from 'kysely';
import { z } from 'zod';
import { CACHE_MS } from '../access/keyring.ts';
import { getProject } from '../access/projects.ts';
import { type Chore, findChore, scheduleChore } from '../db/chores.ts';
import type { Database } from '../db/tables.ts';
import { priceNamesOf } from '../engine/prices.ts';
import type { Price } from '../engine/schemas.ts';
import { slicesOf } from '../lib/collections.ts';
import { canonicalJson } from '../lib/json.ts';
import { holdOffErasure } from '../privacy/tombstones.ts';
import { markTraces } from '../rollups/marks.ts';
import {
  costOfSpan,
  hiddenTraceRow,
  insertOrLockTraces,
  readSpans,
  replaceTraces,
  traceRow,
  updateSpans,
} from './rows.ts';

const SPANS_A_STEP = 2000;
/** Until then another server may still write with the old prices. */
const SETTLING_MS = CACHE_MS + 1000;

const Progress = z.object({ models: z.array(z.string()), reached: z.tuple([z.string(), z.string()]) });

/** A stored cost is always what the current prices give for the call's time, so a change reaches back. */
export async function scheduleRepricing(
  tx: Database,
  projectId: number,
  before: Price[],
  after: Price[],
): Promise<void> {
  const onlyIn = (prices: Price[], others: Price[]): Price[] => {
    const known = new Set(others.map(canonicalJson));
    return prices.filter((price) => !known.has(canonicalJson(price)));
  };
  const changed = [...onlyIn(before, after), ...onlyIn(after, before)].map(({ model }) => model.toLowerCase());
  if (!changed.length) return;
  const unfinished = Progress.safeParse((await findChore(tx, projectId, 'repricing'))?.progress).data?.models ?? [];
  const progress = { models: [...new Set([...unfinished, ...changed])], reached: ['infinity', ''] };
  await scheduleChore(tx, projectId, 'repricing', { inMs: SETTLING_MS, progress });
}

/** It walks from the newest trace back, since a late span can only make a trace older. */
export const repriceTraces: Chore = async (tx, projectId, progress) => {
  const { models, reached } = Progress.parse(progress);
  const isChanged = ({ model }: { model: string | null }): boolean =>
    priceNamesOf(model ?? '').some((name) => models.includes(name));
  await holdOffErasure(tx, projectId);
  const next = await tx
    .selectFrom('traces')
    .select(['timestamp', 'traceId', 'spanCount', 'model'])
    .where('projectId', '=', projectId)
    .where(sql<boolean>`(timestamp, trace_id) < (${sql.join(reached)})`)
    .orderBy('timestamp', 'desc')
    .orderBy('traceId', 'desc')
    .limit(SPANS_A_STEP)
    .execute();
  const [step = []] = slicesOf(next, SPANS_A_STEP, ({ spanCount }) => spanCount);
  const last = step.at(-1);
  if (!last) return undefined;

  const affected = step.filter((trace) => trace.spanCount > 1 || isChanged(trace));
  await insertOrLockTraces(
    tx,
    affected.map(({ traceId, timestamp }) => hiddenTraceRow(projectId, traceId, timestamp)),
  );
  const { prices } = (await getProject(tx, projectId)).settings;
  const traces = await readSpans(
    tx,
    projectId,
    affected.map(({ traceId }) => traceId),
  );
  const repriced = [...traces.values()].flat().filter(isChanged);
  for (const span of repriced) span.costUsd = costOfSpan(span, prices);
  await updateSpans(tx, projectId, repriced, ['costUsd']);
  await markTraces(
    tx,
    projectId,
    repriced.map(({ traceId }) => traceId),
  );
  await replaceTraces(
    tx,
    [...traces].map(([traceId, spans]) => traceRow(projectId, traceId, spans)),
  );
  return { inMs: 0, progress: { models, reached: [last.timestamp, last.traceId] } };
};
