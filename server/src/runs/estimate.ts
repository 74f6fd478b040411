import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import type { Connections } from '../connections/connections.ts';
import type { Database } from '../db/tables.ts';
import { costUsdOf } from '../engine/prices.ts';
import { promptFiller } from '../engine/prompt-target.ts';
import { sellerAt } from '../engine/providers/pricing.ts';
import type { Prompt } from '../engine/schemas.ts';
import { NotCompleted } from '../engine/types.ts';
import { sumKnown } from '../lib/collections.ts';
import { type JsonObject, stringifyJson } from '../lib/json.ts';
import { sumOf } from '../stats/interval.ts';
import { type CaseChoice, casesOfRun } from './cases.ts';
import type { JudgeUse } from './judging.ts';
import type { ResolvedTarget } from './targets.ts';

const SAMPLED_CASES = 40;
/** It holds for English, and within a factor of two for other scripts. */
const BYTES_A_TOKEN = 4;
const GUESSED = { answerTokens: 400, inputTokens: 200, judgeInputTokens: 150, judgeOutputTokens: 120 };

/** What answers of this model, or of the user's app, were like in the latest dev run that had some. */
function lastAnswers(db: Database, run: CaseChoice, { prompt, spec }: ResolvedTarget) {
  const isAlike = prompt
    ? sql<boolean>`exists (select from prompt_versions where project_id = runs.project_id
        and name = target->>'prompt' and version = target->>'version' and model = ${prompt.model})`
    : sql<boolean>`target->>'kind' = ${spec.kind}`;
  const latest = db
    .selectFrom('runs')
    .select('id')
    .where((eb) => eb.and({ datasetId: run.datasetId, kind: 'dev', status: 'complete' }))
    .where(isAlike)
    .where('trigger', '!=', 'upload')
    .orderBy('createdAt', 'desc')
    .limit(1);
  const draws = db
    .selectFrom('draws')
    .select(['answerOutputTokens', 'answerCostUsd'])
    .where('runId', '=', latest)
    .limit(1000);
  return db
    .selectFrom(draws.as('draws'))
    .select([
      sql<number | null>`avg(answer_output_tokens)`.as('tokens'),
      sql<number | null>`avg(answer_cost_usd)`.as('costUsd'),
    ])
    .executeTakeFirstOrThrow();
}

export interface DrawEstimate {
  /** Of what has a price. */
  usd: number | null;
  unpriced: string[];
}

export type Pricer = (
  called: Pick<Prompt, 'provider' | 'model'>,
  inputTokens: number,
  outputTokens: number,
) => Promise<number | null>;

/** Prices a call as its provider would be. */
export function pricerOf(db: Database, connections: Connections, { id, settings }: Project): Pricer {
  return async ({ provider, model }, input, output) => {
    const baseUrl = (await connections.describeProvider(id, provider, db))?.baseUrl;
    const tokens = { inputTokens: Math.ceil(input), outputTokens: Math.ceil(output) };
    return costUsdOf(
      { model, provider: baseUrl && sellerAt(baseUrl)(model), ...tokens, timestamp: new Date().toISOString() },
      settings.prices,
    );
  };
}

interface Basis {
  defaults: JsonObject | null;
  priceOf: Pricer;
  judges: readonly JudgeUse[];
  cases: number;
  /** Its answers exist already. */
  onlyGrades: boolean;
}

/** From the lengths of some dev cases, so that it tells nothing of held-out ones. */
export async function estimateDraw(
  db: Database,
  run: CaseChoice,
  target: ResolvedTarget,
  { defaults, priceOf, judges, cases, onlyGrades }: Basis,
): Promise<DrawEstimate> {
  const { prompt } = target;
  const chosen = casesOfRun(db, { ...run, kind: 'dev' })
    .select('caseId')
    .orderBy(sql`md5(case_id)`)
    .limit(SAMPLED_CASES);
  const sample = await casesOfRun(db, { ...run, kind: 'dev', caseIds: null })
    .select(['input', 'variables'])
    .where('caseId', 'in', chosen)
    .execute();
  const last = await lastAnswers(db, run, target);
  const tokensOf = (value: unknown): number =>
    Buffer.byteLength(stringifyJson(value).replace(/base64,[\w+/=]+/g, '')) / BYTES_A_TOKEN;
  const mean = (tokens: number[]): number | undefined =>
    tokens.length ? sumOf(tokens, Number) / tokens.length : undefined;

  const inputTokens = mean(sample.map(tokensOf)) ?? GUESSED.inputTokens;
  const cap = Number(prompt?.params.max_completion_tokens ?? prompt?.params.max_tokens) || Infinity;
  const answerTokens = Math.min(cap, last.tokens ?? GUESSED.answerTokens);
  const parts: [name: string, usd: number | null][] = [];
  if (prompt) {
    const fill = promptFiller(prompt, defaults);
    const filled = sample.flatMap((item) => {
      try {
        return [tokensOf(fill(item))];
      } catch (error) {
        if (error instanceof NotCompleted) return [];
        throw error;
      }
    });
    parts.push([
      prompt.model,
      await priceOf(prompt, mean(filled) ?? tokensOf(prompt.messages) + inputTokens, answerTokens),
    ]);
  } else if (!onlyGrades) parts.push(['the app', last.costUsd]);
  for (const { judge, cases: asking } of judges) {
    const reasoning = judge.kind === 'chat' ? GUESSED.judgeOutputTokens : 0;
    const usd = await priceOf(judge, GUESSED.judgeInputTokens + inputTokens + answerTokens, reasoning);
    parts.push([judge.model, usd && (usd * asking) / cases]);
  }
  return {
    usd: sumKnown(parts.map(([, usd]) => usd)),
    unpriced: parts.flatMap(([name, usd]) => (usd === null ? [name] : [])),
  };
}
