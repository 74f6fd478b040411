import type { Project } from '../../access/principal.ts';
import { bulkTable, excluded } from '../../db/bulk.ts';
import type { Database } from '../../db/tables.ts';
import { keyedHash } from '../../lib/hashes.ts';
import { readQuestions } from '../questions.ts';
import { hasNewComplaint, severityOf, weightOf } from '../reasons.ts';
import { condensed, type Sketch, sketchOf } from '../similarity.ts';
import { forgetChanges } from './changes.ts';
import { type Evidence, findRepeated, readEvidence } from './evidence.ts';
import { assignGroups, handOver, passedOverIn } from './groups.ts';
import { electLeads, type Item, readItems } from './items.ts';

const ITEMS = bulkTable<'reviewItems', Item>('reviewItems', {
  projectId: 'integer',
  traceId: 'text',
  rank: 'integer',
  timestamp: 'timestamptz',
  feature: 'text',
  promptVersion: 'text',
  complaints: 'json',
  attempt: 'text',
  regenerations: 'integer',
  groupId: 'uuid',
  fingerprint: 'text',
  sketch: 'text',
  leads: 'boolean',
  closure: 'uuid',
});
const UNGROUPED = { groupId: null, fingerprint: null, sketch: null };

const digest = (project: Project, ...parts: unknown[]): string =>
  keyedHash(project.secret, 'review', JSON.stringify(parts)).slice(0, 32);

/** An outage is one group, whatever was asked during it. So are answers that only break the schema, and in one way. */
function faultOf({ trace, failedChecks: [failed] }: Evidence, severity: number): [string, string] | undefined {
  const feature = trace.feature ?? '';
  if (severity === weightOf('error')) return [`error ${feature}`, trace.error ?? ''];
  if (severity !== weightOf('failed-check') || failed?.name !== 'outputSchema') return undefined;
  // The place in a list makes no other fault.
  return [`schema ${feature} ${failed.detail?.replace(/\/\d+/g, '')}`, failed.name];
}

/** The scope and the text by which an item is grouped. */
function subjectOf(item: Item, evidence: Evidence, question: string | undefined): [string, string] | undefined {
  const fault = faultOf(evidence, -item.rank);
  if (fault) return fault;
  // With no text to go by, it is a group of its own.
  const own = question ? '' : ` ${item.traceId}`;
  if (item.rank < 0) return [`question ${item.feature}${own}`, question ?? ''];
  return item.closure && question !== undefined ? [passedOverIn(item.feature), question] : undefined;
}

/**
 * Works out the traces' items from all that is stored of them, so that neither the order of arrival nor
 * a resend leaves a mark. `closure` closes them, or with null reopens them. Needs the queue's lock.
 */
export async function fileTraces(
  tx: Database,
  project: Project,
  traceIds: string[],
  closure?: string | null,
): Promise<Item[]> {
  const projectId = project.id;
  // First, so that a change which commits from here on is filed again.
  await forgetChanges(tx, projectId, traceIds);
  const evidence = await readEvidence(tx, projectId, traceIds);
  const stored = new Map((await readItems(tx, projectId, traceIds)).map((item) => [item.traceId, item]));

  const worded = evidence.filter(
    (found) => found.trace.listed && (found.regenerations || !faultOf(found, severityOf(found.complaints))),
  );
  const questions = new Map<string, string>();
  for await (const { traceId, text } of readQuestions(
    tx,
    project,
    worded.map(({ trace }) => trace.traceId),
  ))
    if (text !== null) questions.set(traceId, condensed(text));

  const drafts = evidence.map((found) => {
    const { traceId, timestamp, feature, promptVersion, sessionId, userId } = found.trace;
    const asker = sessionId ? ['session', sessionId] : userId ? ['user', userId] : ['trace', traceId];
    const attempt = found.regenerations ? digest(project, asker, feature, questions.get(traceId)) : null;
    return {
      found,
      traceId,
      timestamp,
      feature: feature ?? '',
      promptVersion: promptVersion ?? '',
      attempt,
      regenerations: found.regenerations,
    };
  });
  const attempts = [...drafts, ...stored.values()].flatMap(({ attempt }) => attempt ?? []);
  const repeated = await findRepeated(tx, projectId, attempts, drafts);

  const sketches = new Map<Item, Sketch>();
  const leaving: Item[] = [];
  const items = drafts.map(({ found, ...facts }) => {
    const before = stored.get(facts.traceId);
    const complaints = { ...found.complaints, regenerated: Number(repeated.has(facts.attempt)) };
    const standing = before && !hasNewComplaint(complaints, before.complaints) ? before.closure : null;
    const state = { complaints, rank: -severityOf(complaints), closure: closure === undefined ? standing : closure };
    const item: Item = { projectId, ...UNGROUPED, ...before, ...facts, ...state, leads: false };

    const subject = subjectOf(item, found, questions.get(item.traceId));
    const fingerprint = subject ? digest(project, subject) : null;
    if (subject && fingerprint === item.fingerprint) return item;
    // An heir has no fingerprint, and keeps its group.
    if (before && (before.fingerprint || !subject)) {
      leaving.push(before);
      Object.assign(item, UNGROUPED);
    }
    item.fingerprint = fingerprint;
    if (subject) sketches.set(item, sketchOf(...subject));
    return item;
  });

  const heirs = await handOver(tx, projectId, leaving);
  for (const item of items) if (heirs.includes(item.traceId) && !sketches.has(item)) item.fingerprint = null;
  await assignGroups(tx, projectId, sketches);
  await ITEMS.insert(tx, items)
    .onConflict((conflict) => conflict.columns(['projectId', 'traceId']).doUpdateSet(excluded(ITEMS.columns.slice(2))))
    .execute();
  await electLeads(tx, projectId, [...stored.values(), ...items]);
  return items;
}
