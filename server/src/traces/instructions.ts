import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { bulkTable } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { compareText } from '../lib/collections.ts';
import { sha256 } from '../lib/hashes.ts';
import { stringifyJson } from '../lib/json.ts';
import { isConversation, isInstruction, type Message } from '../lib/messages.ts';
import type { SpanPayload } from './schemas.ts';

// The system prompt that opens many conversations is stored once, and their spans name it.

/** A shorter one takes less room than a row and its index entries. */
const MIN_LENGTH = 200;

export interface Instructions {
  digest: string;
  messages: Message[];
}

const INSTRUCTIONS = bulkTable<'instructions', Instructions & { projectId: number }>('instructions', {
  projectId: 'integer',
  digest: 'uuid',
  messages: 'json',
});

/** One that holds a user's own context never comes again, so each stays in its span the first time. */
const seen = new LRUCache<string, true>({ max: 20_000 });

export function splitInstructions(payload: SpanPayload): { rest: SpanPayload; instructions?: Instructions } {
  const { input } = payload;
  if (!isConversation(input)) return { rest: payload };
  const firstTurn = input.findIndex((message) => !isInstruction(message));
  const messages = input.slice(0, Math.max(0, firstTurn));
  const json = messages.length ? stringifyJson(messages) : '';
  if (json.length < MIN_LENGTH) return { rest: payload };

  const digest = sha256(json).slice(0, 32);
  const isRepeated = seen.get(digest);
  seen.set(digest, true);
  if (!isRepeated) return { rest: payload };
  return { rest: { ...payload, input: input.slice(firstTurn) }, instructions: { digest, messages } };
}

export const withInstructions = (rest: SpanPayload, messages: readonly Message[] | undefined): SpanPayload =>
  messages ? { ...rest, input: [...messages, ...(rest.input as Message[])] } : rest;

/** Erasure must be held off. */
export async function storeInstructions(tx: Database, projectId: number, used: Instructions[]): Promise<void> {
  if (!used.length) return;
  const distinct = [...new Map(used.map((one) => [one.digest, one])).values()];
  // In one order, since a writer waits for another that is adding the same one.
  const rows = distinct.sort((a, b) => compareText(a.digest, b.digest)).map((one) => ({ ...one, projectId }));
  await INSTRUCTIONS.insert(tx, rows)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function readInstructions(
  db: Database,
  projectId: number,
  digest: string,
): Promise<Message[] | undefined> {
  const found = db.selectFrom('instructions').select('messages');
  return (await found.where((eb) => eb.and({ projectId, digest })).executeTakeFirst())?.messages;
}

/** Removes those of them that no span names any more. Writers must be held off. */
export async function releaseInstructions(tx: Database, projectId: number, digests: string[]): Promise<void> {
  for (const digest of new Set(digests)) {
    // A range in order can only come from the index. For an equality, a planner that expects many reads the table.
    const next = await tx
      .selectFrom('spans')
      .select(sql<boolean>`instructions_digest = ${digest} and project_id = ${projectId}`.as('namesIt'))
      .where(sql<boolean>`instructions_digest is not null`)
      .where(sql<boolean>`(instructions_digest, project_id) >= (${digest}::uuid, ${projectId}::integer)`)
      .orderBy('instructionsDigest')
      .orderBy('projectId')
      .limit(1)
      .executeTakeFirst();
    if (next?.namesIt) continue;
    await tx
      .deleteFrom('instructions')
      .where((eb) => eb.and({ projectId, digest }))
      .execute();
  }
}
