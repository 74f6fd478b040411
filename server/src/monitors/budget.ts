import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import type { MonitorKey } from '../db/tables/monitors.ts';
import type { Database } from '../db/tables.ts';
import { slicesOf } from '../lib/collections.ts';
import { plural } from '../lib/text.ts';
import type { Spending } from '../runs/schemas.ts';
import { addSpending, type Charge, dailyLimits, dollars, type Spender, tightest, today } from '../runs/spending.ts';
import type { MonitorDefinition, Pause } from './schemas.ts';

const QUESTIONS_AT_ONCE = 8;
/** A question is asked again when the reply cannot be read. */
const MOST_CALLS_A_QUESTION = 3;

interface Room {
  questions: number;
  leftUsd: number;
}

interface Asked {
  name: string;
  judge: { version: number };
}

export interface Spent {
  feature: string;
  definition: MonitorDefinition;
  callsToday: number;
  usdToday: number;
}

const callsToday = sql<number>`case when spent_on = ${today} then spent_calls else 0 end`;
const usdToday = sql<number>`case when spent_on = ${today} then spent_usd else 0 end`;
export const SPENT_COLUMNS = ['feature', 'definition', callsToday.as('callsToday'), usdToday.as('usdToday')] as const;

/** In the project's budget, a monitor stands where a person does. */
const spenderOf = (feature: string): Spender => ({ kind: 'dev', startedBy: `the monitor of "${feature}"` });

/** How many questions may be asked at once and what they may cost, or why none may be asked. */
export function roomOf(project: Project, spending: Spending, spent: Spent): Room | Pause {
  const { dailyUsd, dailyCalls } = spent.definition;
  const usedUp = (limit: string): string =>
    `The monitor's daily limit of ${limit} is used up for today (UTC). Raise it, or lower the sample rate.`;
  const callsLeft = dailyCalls - spent.callsToday;
  if (callsLeft <= 0) return { reason: 'budget', message: usedUp(plural(dailyCalls, 'call')) };
  const own = { leftUsd: dailyUsd - spent.usdToday, message: usedUp(dollars(dailyUsd)) };
  const { leftUsd, message } =
    tightest([own, ...dailyLimits(project.settings.budget, spending, spenderOf(spent.feature))]) ?? own;
  if (leftUsd <= 0) return { reason: 'budget', message };

  const questions = Math.max(1, Math.min(QUESTIONS_AT_ONCE, Math.floor(callsLeft / MOST_CALLS_A_QUESTION)));
  return { questions, leftUsd };
}

/** The most that one question has cost in this process, by judge version. */
const dearestUsd = new Map<string, number>();
const costKey = (projectId: number, { name, judge }: Asked): string => `${projectId} ${judge.version} ${name}`;

export function noteCost(projectId: number, asked: Asked, usd: number): void {
  const key = costKey(projectId, asked);
  dearestUsd.set(key, Math.max(usd, dearestUsd.get(key) ?? 0));
}

/** Those that fit with room to spare, or else the first alone. So a limit is passed by one question at most. */
export function affordable<One extends Asked>(projectId: number, wanted: One[], leftUsd: number): One[] {
  const mayCost = (asked: One): number => 2 * (dearestUsd.get(costKey(projectId, asked)) ?? Infinity);
  return slicesOf(wanted, leftUsd, mayCost)[0] ?? [];
}

export async function chargeMonitor(tx: Database, key: MonitorKey, calls: number, charge: Charge): Promise<void> {
  await tx
    .updateTable('monitors')
    .set({ spentOn: today, spentCalls: sql`${callsToday} + ${calls}`, spentUsd: sql`${usdToday} + ${charge.usd}` })
    .where((eb) => eb.and(key))
    .execute();
  await addSpending(tx, key.projectId, [{ ...spenderOf(key.feature), ...charge }]);
}
