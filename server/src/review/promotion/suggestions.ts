import { diffArrays } from 'diff';
import type { Database } from '../../db/tables.ts';
import { countWords, createChecker } from '../../engine/checks.ts';
import type { Expectations } from '../../engine/schemas.ts';
import { withStandIns } from '../../ingest/redaction/stand-ins.ts';
import { answerText } from '../../judges/trace-material.ts';
import { canonicalJson, isJsonObject, tryParseJson } from '../../lib/json.ts';
import { fold } from '../../lib/text.ts';
import { readFailures } from '../../monitors/results.ts';
import type { TraceDetail } from '../../traces/schemas.ts';
import type { Suggestion } from '../schemas.ts';

/** One for each digit key. */
const MOST_SUGGESTIONS = 9;
const PHRASES_A_SIDE = 2;
const PHRASE_WORDS = 4;
const LONGEST_PHRASE = 80;
// A diff costs the square of its edits.
const COMPARED_CHARS = 4000;
const MOST_EDITS = 600;
/** A word limit is suggested for an edit that kept at most this share of the words, and leaves it some room. */
const SHORTENED_TO = 0.6;
const ROOM = 1.25;

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
const piecesOf = (text: string): string[] =>
  Array.from(segmenter.segment(text.slice(0, COMPARED_CHARS)), ({ segment }) => segment);
const isWord = (piece: string): boolean => /[\p{L}\p{N}]/u.test(piece);
const isFigure = (piece: string): boolean => /\p{N}/u.test(piece);

/** A bare "7" would also be found in an order number, where "7 days" would not. */
function withUnit(phrase: string, text: string): string {
  if (!/^[\d.,]+$/.test(phrase)) return phrase;
  const pieces = piecesOf(text);
  const [, space, unit = ''] = pieces.slice(pieces.indexOf(phrase));
  return space === ' ' && isWord(unit) ? `${phrase} ${unit}` : phrase;
}

/** A good answer may be worded otherwise, so of a long change only a figure or the longest new word is asked for. */
function keyPhrases(changes: string[][], own: string, other: string): string[] {
  const folded = fold(other);
  const isNew = (phrase: string): boolean => !folded.includes(fold(phrase));
  const phrases = changes.flatMap((pieces) => {
    const words = pieces.filter(isWord);
    const whole = pieces.slice(pieces.findIndex(isWord), pieces.findLastIndex(isWord) + 1).join('');
    if (words.length <= PHRASE_WORDS) return whole;
    const fresh = words.filter(isNew);
    return fresh.find(isFigure) ?? fresh.toSorted((a, b) => b.length - a.length)[0] ?? [];
  });
  // Short Latin words, such as "the", would be found in any answer.
  const isTelling = (phrase: string): boolean => isWord(phrase) && !/^[a-z]{1,3}$/i.test(phrase);
  return [...new Set(phrases.map((phrase) => withUnit(phrase, own)))]
    .filter((phrase) => isTelling(phrase) && phrase.length <= LONGEST_PHRASE && !phrase.includes('\n') && isNew(phrase))
    .sort((a, b) => Number(isFigure(b)) - Number(isFigure(a)))
    .slice(0, PHRASES_A_SIDE);
}

/** What stands in the place of what. Spaces and punctuation that both texts share do not end a change. */
function changesBetween(before: string, after: string): Record<'removed' | 'added', string[][]> {
  const [from, to] = [piecesOf(before), piecesOf(after)];
  const parts = diffArrays(from, to, { maxEditLength: MOST_EDITS });
  if (!parts) return { removed: [from], added: [to] };
  const changes: Record<'removed' | 'added', string[][]> = { removed: [[]], added: [[]] };
  for (const part of parts)
    for (const [side, opposite] of [
      ['removed', 'added'],
      ['added', 'removed'],
    ] as const) {
      if (part[opposite]) continue;
      if (part[side] || !part.value.some(isWord)) changes[side].at(-1)?.push(...part.value);
      else changes[side].push([]);
    }
  return changes;
}

function readAnswer(output: string): { text: string; category?: string; isJson: boolean } {
  const value = tryParseJson(output);
  if (value === undefined || !isJsonObject(value)) return { text: output, isJson: false };
  const { category, ...rest } = value;
  const texts = Object.values(rest).filter((field) => typeof field === 'string');
  return { text: texts.join('\n'), category: typeof category === 'string' ? category : undefined, isJson: true };
}

/** Each of these fails the answer and passes the edit. */
function expectationsOfEdit(answer: string, edit: string): Expectations[] {
  const [before, after] = [readAnswer(answer), readAnswer(edit)];
  const { removed, added } = changesBetween(before.text, after.text);
  const words = countWords(after.text);
  const isShortened = !after.isJson && words > 0 && words <= SHORTENED_TO * countWords(before.text);
  const check = createChecker({ outputSchema: null, textField: null });
  const passes = (output: string, expect: Expectations): boolean =>
    check({ output }, expect).checks.every(({ passed }) => passed);
  return [
    ...(after.category ? [{ expectedCategory: after.category }] : []),
    ...keyPhrases(added, after.text, before.text).map((phrase) => ({ mustInclude: [phrase] })),
    ...keyPhrases(removed, before.text, after.text).map((phrase) => ({ mustExclude: [phrase] })),
    ...(isShortened ? [{ maxWords: Math.ceil(words * ROOM) }] : []),
  ].filter((expect) => !passes(answer, expect) && passes(edit, expect));
}

/** What the feature's monitor asks for and this answer lacks, a phrase at a time. */
async function expectationsOfChecks(db: Database, projectId: number, trace: TraceDetail): Promise<Expectations[]> {
  const { traceId, feature, retrievedIds } = trace;
  const failed = (await readFailures(db, projectId, [traceId])).get(traceId) ?? [];
  if (!failed.length || feature === null) return [];
  const monitor = await db
    .selectFrom('monitors')
    .select('definition')
    .where((eb) => eb.and({ projectId, feature }))
    .executeTakeFirst();
  const check = createChecker({ outputSchema: null, textField: monitor?.definition.textField ?? null });
  const output = answerText(trace.output);
  const broken = Object.entries(monitor?.definition.expect ?? {})
    .filter(([name]) => failed.some((one) => one.name === name))
    .flatMap(([name, value]): Expectations[] =>
      Array.isArray(value) ? value.map((phrase) => ({ [name]: [phrase] })) : [{ [name]: value }],
    )
    .filter((expect) => check({ output, retrievedIds }, expect).checks.some(({ passed }) => !passed));
  return [...failed.flatMap(({ judge }) => (judge ? { judges: [judge.name] } : [])), ...broken];
}

/** The answer as a user last left it, or empty. */
export function editOf({ feedback }: TraceDetail): string {
  return answerText(feedback.findLast(({ editedOutput }) => editedOutput !== null)?.editedOutput ?? null);
}

/** Expectations that would have caught this answer. No model is called. */
export async function suggestExpectations(db: Database, projectId: number, trace: TraceDetail): Promise<Suggestion[]> {
  const edit = editOf(trace);
  const ofEdit = edit ? expectationsOfEdit(answerText(withStandIns(trace.output)), withStandIns(edit)) : [];
  const all: Suggestion[] = [
    ...(await expectationsOfChecks(db, projectId, trace)).map((expect) => ({ expect, from: 'failed-check' as const })),
    ...ofEdit.map((expect) => ({ expect, from: 'edit' as const })),
  ];
  // A case has one word limit and one category, so the first of each stands.
  const keyOf = ({ expect }: Suggestion): string =>
    Object.values(expect).some(Array.isArray) ? canonicalJson(expect) : Object.keys(expect).join();
  const keys = all.map(keyOf);
  return all.filter((one, index) => keys.indexOf(keyOf(one)) === index).slice(0, MOST_SUGGESTIONS);
}
