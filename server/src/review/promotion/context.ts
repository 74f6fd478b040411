import type { Database } from '../../db/tables.ts';
import { asText, isJsonObject, type Json, type JsonObject, textsIn } from '../../lib/json.ts';
import { readRetrievals } from '../../traces/contents.ts';
import type { TraceDetail } from '../../traces/schemas.ts';
import type { CaseDraft } from '../schemas.ts';

const DEFAULT_VARIABLE = 'context';
/** An app may cut a document short, so its opening stands for it. */
const OPENING_LENGTH = 60;
/** A shorter one could be there by chance. */
const TELLING_LENGTH = 20;

export interface Retrieved {
  documents: string[];
  queries: string[];
}
type Supplied = Pick<CaseDraft, 'input' | 'variables'>;

export async function readRetrieved(db: Database, projectId: number, trace: TraceDetail): Promise<Retrieved> {
  const documents = new Set<string>();
  const queries: string[] = [];
  for await (const { payload } of readRetrievals(db, projectId, trace)) {
    for (const { content } of payload.documents ?? []) if (content) documents.add(asText(content));
    if (payload.documents && typeof payload.input === 'string' && payload.input) queries.push(payload.input);
  }
  return { documents: [...documents], queries };
}

/** Takes the retrieved text out of what seemed to be the user's, so that the reviewer can choose to freeze it. */
export function separateContext(
  supplied: Supplied,
  { documents, queries }: Retrieved,
): Omit<CaseDraft, 'knownFailure' | 'answer'> {
  if (!documents.length) return { ...supplied, context: null };
  const openings = documents.map((text) => text.trim().slice(0, OPENING_LENGTH));
  const isIn = (text: string, opening: string): boolean =>
    opening.length < TELLING_LENGTH ? text === opening : text.includes(opening);
  const holdsDocument = (value: Json): boolean =>
    // A question may be the very text of what it finds, as in a list of FAQs.
    textsIn(value).some((text) => !queries.includes(text) && openings.some((opening) => isIn(text, opening)));

  for (const field of ['variables', 'input'] as const) {
    const values = supplied[field];
    const found = isJsonObject(values) && Object.entries(values).find(([, value]) => holdsDocument(value));
    if (!found) continue;
    const [variable, value] = found;
    const { [variable]: _context, ...others } = values as JsonObject;
    const rest = Object.keys(others).length ? others : null;
    const left = field === 'input' ? { input: rest ?? queries[0] ?? null } : { variables: rest };
    return { ...supplied, ...left, context: { variable, value, frozen: true } };
  }

  // The app pasted the documents into the user's message. What it searched for is what the user asked.
  const { input } = supplied;
  const asked =
    typeof input === 'string' && holdsDocument(input) ? queries.find((query) => input.includes(query)) : undefined;
  const context = { variable: DEFAULT_VARIABLE, value: documents.join('\n\n'), frozen: false };
  return { ...supplied, input: asked ?? input, context };
}
