import { z } from 'zod';
import type { ScoredCase } from '../../engine/scorers/types.ts';
import { AppError, messageOf } from '../../lib/errors.ts';
import type { Json, JsonObject } from '../../lib/json.ts';
import { AnyJson, AnyObject, describeIssues } from '../../lib/schemas.ts';

const MAX_EMPTY_PAGES = 1000;

export interface SourceSpec {
  /** "file.py:factory" */
  source: string;
  params: JsonObject;
  page_size: number;
  limit: number | null;
}

export interface CaseSource {
  /** What the source itself says, whatever the limit. */
  count(): Promise<number | null>;
  /** One pass, a page at a time. The paths of attachments are as the source gave them, and are not to be trusted. */
  cases(): AsyncGenerator<ScoredCase>;
  close(): Promise<void>;
}

const Page = z.object({
  cases: z.array(
    z.object({
      id: z.string().nullable(),
      vars: AnyObject,
      files: z.record(z.string(), z.string()),
      expected: AnyJson,
      human_label: AnyJson,
    }),
  ),
  isLast: z.boolean(),
});

/** `send` reaches the object that the factory makes. Everything throws an AppError. */
export async function openSource(
  { source, params, page_size, limit }: SourceSpec,
  send: (action: string, ...given: Json[]) => Promise<Json>,
): Promise<CaseSource> {
  const fault = (what: string): AppError => new AppError('invalid_input', `The case source ${source} ${what}.`);

  async function ask<Reply>(schema: z.ZodType<Reply>, action: string, ...given: Json[]): Promise<Reply> {
    const reply = await send(action, ...given).catch((error: unknown) => Promise.reject(fault(messageOf(error))));
    const { success, data, error } = schema.safeParse(reply);
    if (!success) throw fault(`gave a wrong reply to ${action}: ${describeIssues(error)}`);
    return data;
  }

  await ask(z.unknown(), 'open', params);
  return {
    count: () => ask(z.int().min(0).nullable(), 'count'),
    close: async () => void (await ask(z.unknown(), 'close')),
    async *cases() {
      const most = limit ?? Infinity;
      for (let [given, emptyPages] = [0, 0]; given < most;) {
        const { cases, isLast } = await ask(Page, 'fetch', Math.min(page_size, most - given));
        for (const found of cases.slice(0, most - given)) {
          given++;
          yield { ...found, id: found.id || `case-${given}` };
        }
        if (isLast) return;
        emptyPages = cases.length ? 0 : emptyPages + 1;
        if (emptyPages > MAX_EMPTY_PAGES) throw fault(`gave more than ${MAX_EMPTY_PAGES} empty pages in a row`);
      }
    },
  };
}
