import { concealing } from '../../engine/calling.ts';
import type { Secrets } from '../../formats/evals/secrets.ts';
import type { Suite } from '../../formats/evals/suite.ts';
import { sha256 } from '../../lib/hashes.ts';
import type { Cell, CriterionScore } from '../store/schemas.ts';
import { keyNameOf } from './providers/endpoints.ts';

/** A shorter one may be a word of an honest answer. */
const SHORTEST_SECRET = 8;

export const WITHHELD = 'It failed. The details are withheld (no-look).';

export function concealerOf({ models }: Suite, { env, values }: Secrets): (text: string) => string {
  const keys = models.map((model) => env[keyNameOf(model) ?? '']?.trim() ?? '');
  return concealing(
    [...new Set([...values, ...keys])].filter(({ length }) => length >= SHORTEST_SECRET),
    '<redacted>',
  );
}

/** An id from production names a record as surely as its text does. */
export const shownId = ({ privacy }: Suite, id: string): string =>
  privacy.no_look && !privacy.keep_case_ids ? `case-${sha256(id).slice(0, 16)}` : id;

/** Gives a cell as it may be stored and shown. Nothing else of a cell leaves a run. */
export function cellScreen(suite: Suite, conceal: (text: string) => string): (cell: Cell) => Cell {
  const { no_look } = suite.privacy;
  const failure = (text: string): string => (no_look ? WITHHELD : conceal(text));
  // The author of a scorer decides what it may say. Ours explain themselves by quoting the case.
  const usersOwn = suite.scorecard.filter(({ scorer }) => 'function' in scorer).map(({ criterion }) => criterion);
  const screenScore = ([name, { detail, error, ...figures }]: [string, CriterionScore]): [string, CriterionScore] => [
    name,
    {
      ...figures,
      ...(detail != null && (!no_look || usersOwn.includes(name)) && { detail: conceal(detail) }),
      ...(error != null && { error: failure(error) }),
    },
  ];

  return (cell) => ({
    ...cell,
    case_id: shownId(suite, cell.case_id),
    output: no_look ? null : cell.output && conceal(cell.output),
    error: cell.error && failure(cell.error),
    scores: Object.fromEntries(Object.entries(cell.scores).map(screenScore)),
    ...(cell.skipped !== undefined && { skipped: failure(cell.skipped) }),
    ...(no_look && { messages: [], tags: undefined }),
  });
}
