import { concealing } from '../../engine/calling.ts';
import type { Secrets } from '../../formats/evals/secrets.ts';
import type { Suite } from '../../formats/evals/suite.ts';
import { sha256 } from '../../lib/hashes.ts';
import type { Cell, CriterionScore, StoredMessage } from '../store/schemas.ts';
import { keyNameOf } from './providers/endpoints.ts';

/** A shorter one may be a word of an honest answer. */
const SHORTEST_SECRET = 8;

export const WITHHELD = 'It failed. The details are withheld (no-look).';
const HAS_SECRET = 'The details are withheld, since the answer holds a secret.';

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
  const screenScore = (
    [name, { detail, error, ...figures }]: [string, CriterionScore],
    hide: typeof conceal,
  ): [string, CriterionScore] => [
    name,
    {
      ...figures,
      ...(detail != null && (!no_look || usersOwn.includes(name)) && { detail: hide(detail) }),
      ...(error != null && { error: failure(hide(error)) }),
    },
  ];

  const screenMessage = ({ role, parts }: StoredMessage): StoredMessage => ({
    role,
    parts: parts.map((part) => (part.type === 'text' ? { ...part, text: conceal(part.text) } : part)),
  });

  return (cell) => {
    const output = cell.output && conceal(cell.output);
    // A scorer may quote part of a secret, which could no longer be recognised.
    const hide = output === cell.output ? conceal : (): string => HAS_SECRET;
    return {
      ...cell,
      case_id: shownId(suite, cell.case_id),
      messages: no_look ? [] : cell.messages.map(screenMessage),
      output: no_look ? null : output,
      error: cell.error && failure(cell.error),
      scores: Object.fromEntries(Object.entries(cell.scores).map((entry) => screenScore(entry, hide))),
      ...(cell.skipped !== undefined && { skipped: failure(cell.skipped) }),
      ...(no_look && { tags: undefined }),
    };
  };
}
