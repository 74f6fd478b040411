import { z } from 'zod';
import { CACHE_MS } from '../access/keys.ts';
import { getProject } from '../access/projects.ts';
import { isAnyOf } from '../db/bulk.ts';
import { type Chore, findChore, scheduleChore } from '../db/chores.ts';
import type { Database } from '../db/tables.ts';
import { priceNamesOf } from '../engine/prices.ts';
import type { Price } from '../engine/schemas.ts';
import { canonicalJson } from '../lib/json.ts';
import { holdOffErasure } from '../privacy/tombstones.ts';
import { costOfSpan, readSpans, replaceTraces, traceRow, updateSpans } from './rows.ts';

const SPANS_A_STEP = 2000;
/** Until then another server may still write with the old prices. */
const SETTLING_MS = CACHE_MS + 1000;

const Progress = z.object({ models: z.array(z.string()), afterTraceId: z.string() });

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
  const progress = { models: [...new Set([...unfinished, ...changed])], afterTraceId: '' };
  await scheduleChore(tx, projectId, 'repricing', { inMs: SETTLING_MS, progress });
}

export const repriceTraces: Chore = async (tx, projectId, progress) => {
  const { models, afterTraceId } = Progress.parse(progress);
  const isChanged = (model: string | null): boolean => priceNamesOf(model ?? '').some((name) => models.includes(name));
  const scanned = await tx
    .selectFrom('spans')
    .select(['traceId', 'model'])
    .where('projectId', '=', projectId)
    .where('traceId', '>', afterTraceId)
    .orderBy('traceId')
    .limit(SPANS_A_STEP)
    .execute();
  const last = scanned.at(-1);
  if (!last) return undefined;

  // Only some of the last trace's spans may have been seen.
  const traceIds = [
    ...new Set([...scanned.filter(({ model }) => isChanged(model)), last].map(({ traceId }) => traceId)),
  ];
  await holdOffErasure(tx, projectId);
  await tx
    .selectFrom('traces')
    .select('traceId')
    .where('projectId', '=', projectId)
    .where(isAnyOf('traceId', traceIds))
    .orderBy('traceId')
    .forUpdate()
    .execute();

  const { prices } = (await getProject(tx, projectId)).settings;
  const traces = await readSpans(tx, projectId, traceIds);
  const repriced = [...traces.values()].flat().filter(({ model }) => isChanged(model));
  for (const span of repriced) span.costUsd = costOfSpan(span, prices);
  await updateSpans(tx, projectId, repriced, ['costUsd']);
  await replaceTraces(
    tx,
    [...traces].map(([traceId, spans]) => traceRow(projectId, traceId, spans)),
  );
  return { inMs: 0, progress: { models, afterTraceId: last.traceId } };
};
