import type { Actor } from '../../access/audit.ts';
import type { Project } from '../../access/principal.ts';
import type { Database } from '../../db/tables.ts';
import { groupBy } from '../../lib/collections.ts';
import type { TraceSummary } from '../../traces/schemas.ts';
import { readQuestions } from '../questions.ts';
import { readClaims } from '../queue/claims.ts';
import { catchUp } from '../queue/backlog.ts';
import { passedOverIn, readFounders } from '../queue/groups.ts';
import { type Proposal, SampleKind, type SampleQuery } from '../schemas.ts';
import { Founders, type Sketch, sketchOf } from '../similarity.ts';
import { readPool } from './pool.ts';
import { traitsOf } from './traits.ts';

const MAX_CHARACTERS = 50_000_000;
/** Very long and very short are this many times from the median of the feature. */
const LENGTH_FACTOR = 4;

interface Candidate {
  trace: TraceSummary;
  length: number;
  sketch: Sketch;
  kinds: SampleKind[];
  similar: number;
  /** Its length over the median. */
  ratio: number;
}

const unusualness = ({ ratio }: Candidate): number => Math.abs(Math.log(ratio));
/** Lower comes first. Other kinds go by how often the question is asked. */
const ORDERS: Partial<Record<SampleKind, (candidate: Candidate) => number>> = {
  'very-long': ({ ratio }) => -ratio,
  'very-short': ({ ratio }) => ratio,
  'well-rated': ({ trace }) => -trace.thumbsUp,
};

async function readCandidates(db: Database, project: Project, traces: TraceSummary[]): Promise<Candidate[]> {
  const byId = new Map(traces.map((trace) => [trace.traceId, trace]));
  const candidates: Candidate[] = [];
  let characters = 0;
  for await (const { traceId, text, latest } of readQuestions(db, project, [...byId.keys()])) {
    const trace = byId.get(traceId);
    if (!trace || text === null) continue;
    const sketch = sketchOf(passedOverIn(trace.feature ?? ''), text);
    candidates.push({ trace, sketch, length: text.length + 1, kinds: traitsOf(latest), similar: 1, ratio: 1 });
    if ((characters += text.length) > MAX_CHARACTERS) break;
  }
  return candidates;
}

function weighLengths(candidates: Candidate[], ordinary: Set<string>): void {
  for (const peers of groupBy(candidates, ({ trace }) => trace.feature).values()) {
    const lengths = peers
      .flatMap(({ trace, length }) => (ordinary.has(trace.traceId) ? [length] : []))
      .sort((a, b) => a - b);
    for (const candidate of peers) {
      candidate.ratio = candidate.length / (lengths[lengths.length >> 1] ?? candidate.length);
      if (candidate.ratio >= LENGTH_FACTOR) candidate.kinds.unshift('very-long');
      if (candidate.ratio <= 1 / LENGTH_FACTOR && !candidate.kinds.includes('nearly-empty'))
        candidate.kinds.unshift('very-short');
    }
  }
}

/** One of each set of near-duplicates, the best rated, unless one of them was promoted or dismissed. */
async function distinct(db: Database, projectId: number, candidates: Candidate[]): Promise<Candidate[]> {
  const passedOver = await readFounders(
    db,
    projectId,
    candidates.map(({ sketch }) => sketch),
  );
  const founders = new Founders<Candidate>();
  return candidates
    .toSorted((a, b) => b.trace.thumbsUp - a.trace.thumbsUp)
    .filter((candidate) => {
      if (passedOver.groupOf(candidate.sketch)) return false;
      const twin = founders.groupOf(candidate.sketch);
      if (twin) twin.similar++;
      else founders.add(candidate.sketch, candidate);
      return !twin;
    });
}

/** Traces that nobody complained of, with the kinds taking turns. */
export async function propose(db: Database, { project, actor }: Actor, query: SampleQuery): Promise<Proposal[]> {
  await catchUp(db, project);
  const { traces, ordinary } = await readPool(db, project, query);
  const all = await readCandidates(db, project, traces);
  weighLengths(all, ordinary);
  const candidates = await distinct(db, project.id, all);
  // Where no question repeats, those of the usual length stand for the common case.
  const repeats = candidates.some(({ similar, kinds }) => similar > 1 && !kinds.length);
  for (const { kinds, similar, trace } of candidates) {
    const isCommon = similar > 1 || (!repeats && !kinds.length);
    if (trace.thumbsUp > 0) kinds.unshift('well-rated');
    if (isCommon) kinds.unshift('common');
  }

  const turns = (query.kind ? [query.kind] : SampleKind.options).flatMap((kind) => {
    const order = ORDERS[kind] ?? (() => 0);
    return candidates
      .filter(({ kinds }) => kinds.includes(kind))
      .sort((a, b) => order(a) - order(b) || b.similar - a.similar || unusualness(a) - unusualness(b))
      .map((candidate, turn) => ({ candidate, turn }));
  });
  const chosen = new Set(turns.sort((a, b) => a.turn - b.turn).map(({ candidate }) => candidate));
  const claims = await readClaims(db, project.id);
  return [...chosen].slice(0, query.limit).map(({ trace, kinds, similar }) => {
    const claimedBy =
      claims.find(({ traceId, holder }) => traceId === trace.traceId && holder !== actor)?.holder ?? null;
    return { ...trace, kinds, similar, claimedBy };
  });
}
