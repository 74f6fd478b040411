import type { BaselineReport } from '@goldtrace/sdk';
import { baselineDocument } from '../client/reports/runs.ts';
import type { Baseline } from '../releases/schemas.ts';
import { runSession, type SessionFlags } from './evals/session.ts';
import { readTarget, type TargetFlags } from './evals/targets.ts';

export type RecordingFlags = SessionFlags & TargetFlags & { refresh?: boolean };

export function recordBaseline(flags: RecordingFlags): Promise<never> {
  const kind = { path: '/api/baselines', afterwards: 'Without --refresh, the same command goes on from its draws.' };
  return runSession(flags, kind, async ({ goldtrace, options }) => {
    const target = await readTarget(flags, { version: '--version', prefix: '--' });
    const request = { ...options, ...target, refresh: flags.refresh };
    const data = (await goldtrace.recordBaseline(request)) as BaselineReport & Baseline;
    return { data, document: baselineDocument(data), exit: data.status === 'complete' ? 'pass' : 'incomplete' };
  });
}
