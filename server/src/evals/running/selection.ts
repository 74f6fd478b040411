import { createHash, randomInt } from 'node:crypto';
import { suggestion } from '../../formats/evals/problems.ts';
import type { Suite, SuiteCase, SuiteModel, Variant } from '../../formats/evals/suite.ts';
import { AppError } from '../../lib/errors.ts';
import { sha256 } from '../../lib/hashes.ts';
import { stringifyJson } from '../../lib/json.ts';
import { compareText } from '../../lib/collections.ts';
import type { Selection } from '../store/schemas.ts';
import type { CaseSet } from './cases.ts';
import { shownId } from './privacy.ts';

export interface Filters {
  models?: string[] | undefined;
  variants?: string[] | undefined;
  cases?: string[] | undefined;
  /** Cases that have any of these. */
  tags?: string[] | undefined;
  sample?: number | undefined;
  sampleSeed?: number | undefined;
}

export interface Chosen {
  read(): AsyncIterable<SuiteCase>;
  /** Null for a source that can say neither its size nor a limit. */
  count: number | null;
  selection: Selection | null;
  /** Of every case's content, and of the ids that were chosen. Empty for a source. */
  digests: { content: string; ids: string };
}

const refuse = (message: string): never => {
  throw new AppError('invalid_input', message);
};

function refuseUnknown(noun: string, wanted: string[], known: string[]): void {
  const names = new Set(known);
  const unknown = wanted.find((name) => !names.has(name));
  if (unknown !== undefined) refuse(`Unknown ${noun} "${unknown}". ${suggestion(unknown, [...names].slice(0, 1000))}`);
}

export function chooseGroups(
  suite: Suite,
  { models = [], variants = [] }: Filters,
): { variants: Variant[]; models: SuiteModel[] } {
  const judge = suite.models.find(({ id, role }) => role === 'judge' && models.includes(id));
  if (judge) refuse(`The model "${judge.id}" has the role judge, so it is not evaluated.`);
  const candidates = suite.models.filter(({ role }) => role !== 'judge');
  refuseUnknown(
    'model',
    models,
    candidates.map(({ id }) => id),
  );
  refuseUnknown(
    'variant',
    variants,
    suite.variants.map(({ name }) => name),
  );
  return {
    variants: suite.variants.filter(({ name }) => !variants.length || variants.includes(name)),
    models: candidates.filter(({ id }) => !models.length || models.includes(id)),
  };
}

/** By a hash of the seed and the id, so that adding a case changes the draw by that case at most. */
function draw(ids: string[], size: number, seed: number): string[] {
  const ranked = ids.map((id) => ({ id, rank: sha256(`${seed} ${id}`) })).sort((a, b) => compareText(a.rank, b.rank));
  return ranked.slice(0, size).map(({ id }) => id);
}

export function checkFilters({ cases, tags, sample, sampleSeed }: Filters, { cases: origin }: Suite): void {
  if (sample !== undefined && !(Number.isInteger(sample) && sample >= 1)) refuse('A sample must have at least 1 case.');
  if (sampleSeed !== undefined && sample === undefined) refuse('A sample seed needs a sample.');
  if ('source' in origin && (cases?.length || tags?.length || sample !== undefined))
    refuse(
      'The cases of a source are not known in advance, so they cannot be filtered or sampled. Set its limit instead.',
    );
}

/** Reads all cases once, so that a fault in the last stops the run before the first is paid for. `inspect` sees each. */
export async function chooseCases(
  suite: Suite,
  set: CaseSet,
  { cases: wanted = [], tags = [], sample, sampleSeed }: Filters,
  inspect: (testCase: SuiteCase) => Promise<string>,
): Promise<Chosen> {
  if (set.live) {
    const count = Math.min(set.live.total ?? Infinity, set.live.limit ?? Infinity);
    async function* read(): AsyncGenerator<SuiteCase> {
      for await (const testCase of set.read()) yield (await inspect(testCase), testCase);
    }
    return { read, count: count === Infinity ? null : count, selection: null, digests: { content: '', ids: '' } };
  }

  const content = createHash('sha256');
  const asked = new Set(wanted);
  const known = { ids: [] as string[], tags: new Set<string>() };
  const ids: string[] = [];
  for await (const testCase of set.read()) {
    const { id, tags: own = [], files } = testCase;
    content.update(stringifyJson({ ...testCase, files: Object.keys(files) }) + (await inspect(testCase)));
    const isAsked = asked.has(id) || asked.has(shownId(suite, id));
    if (asked.size) known.ids.push(asked.has(id) ? id : shownId(suite, id));
    if (tags.length) for (const tag of own) known.tags.add(tag);
    if ((!asked.size || isAsked) && (!tags.length || own.some((tag) => tags.includes(tag)))) ids.push(id);
  }
  refuseUnknown('case', wanted, known.ids);
  refuseUnknown(
    'tag',
    tags,
    [...known.tags].filter((tag) => !suite.privacy.no_look || tags.includes(tag)),
  );

  const seed = sampleSeed ?? randomInt(2 ** 32);
  const taken = sample === undefined ? ids : draw(ids, sample, seed);
  const only = asked.size || tags.length || sample ? new Set(taken) : undefined;
  return {
    async *read() {
      for await (const testCase of set.read()) if (!only || only.has(testCase.id)) yield testCase;
    },
    count: taken.length,
    selection: sample === undefined ? null : { sample: taken.length, seed, available: ids.length },
    digests: { content: content.digest('hex'), ids: sha256(taken.join('\n')) },
  };
}
