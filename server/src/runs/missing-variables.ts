import { sql } from 'kysely';
import type { Database } from '../db/tables.ts';
import { missingVariables } from '../engine/prompt-target.ts';
import type { Prompt } from '../engine/schemas.ts';
import { compareText } from '../lib/collections.ts';
import type { JsonObject } from '../lib/json.ts';
import { type CaseChoice, casesOfRun } from './cases.ts';
import type { MissingVariable } from './schemas.ts';

const MAX_SHAPES = 200;

const keysOf = (column: string) =>
  sql`case when json_typeof(${sql.ref(column)}) = 'object' then array(select json_object_keys(${sql.ref(column)}) order by 1) end`;

/** Tries the prompts on one case of each set of variables. What only some values lead to shows when that case is drawn. */
export async function findMissingVariables(
  db: Database,
  run: CaseChoice,
  prompts: Prompt[],
  defaults: JsonObject | null,
): Promise<MissingVariable[]> {
  if (!prompts.some(({ messages }) => messages.some(({ content }) => /\{[{%]/.test(content)))) return [];
  const shapes = await casesOfRun(db, run)
    .select([sql<string>`min(case_id)`.as('example'), sql<number>`count(*)`.as('cases')])
    .groupBy([sql`json_typeof(input)`, keysOf('input'), keysOf('variables')])
    .orderBy('cases', 'desc')
    .limit(MAX_SHAPES)
    .execute();
  const examples = await casesOfRun(db, { ...run, caseIds: shapes.map(({ example }) => example) })
    .select(['caseId', 'input', 'variables'])
    .execute();

  const counts = new Map<string, number>();
  for (const example of examples) {
    const cases = shapes.find((shape) => shape.example === example.caseId)?.cases ?? 0;
    for (const name of new Set(prompts.flatMap((prompt) => missingVariables(prompt, defaults, example))))
      counts.set(name, (counts.get(name) ?? 0) + cases);
  }
  return [...counts]
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, cases]) => ({ name, cases: run.kind === 'dev' ? cases : null }));
}
