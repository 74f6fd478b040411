import { type DevReport, estimateDocument, runDocument } from '../client/reports/runs.ts';
import type { Comparison } from '../runs/comparison/schemas.ts';
import { runSession, type SessionFlags } from './evals/session.ts';
import { readTarget, type TargetFlags } from './evals/targets.ts';

export interface EvaluateFlags extends SessionFlags, TargetFlags {
  tag?: string[];
  sample?: number;
  sampleSeed?: number;
  series?: string;
  cache?: boolean;
  estimate?: boolean;
}

export function evaluate(flags: EvaluateFlags): Promise<never> {
  const kind = { path: '/api/runs', afterwards: 'The run is cancelled, and keeps the draws that it has.' };
  return runSession(flags, kind, async ({ goldtrace, api, options }) => {
    const { tag: tags, sample, sampleSeed, series, cache } = flags;
    const target = await readTarget(flags, { version: '--version', prefix: '--' });
    const request = { ...options, ...target, tags, sample, sampleSeed, series, cache };
    if (flags.estimate) {
      const data = await goldtrace.estimate(request);
      return { data, document: estimateDocument(data), exit: 'pass' };
    }

    const run = (await goldtrace.evaluate(request)) as Omit<DevReport, 'comparison'>;
    const query = `candidate=${run.id}&baseline=${run.baselineRunId}`;
    const comparison = run.baselineRunId ? await api.call<Comparison>('GET', `/api/run-comparison?${query}`) : null;
    const data = { ...run, comparison };
    const isComplete = (run.rerun ?? run).status === 'complete' && run.passRate !== null;
    const document = runDocument(data, `${api.url}/#/projects/${run.projectId}/runs/${run.id}`);
    return { data, document, exit: isComplete ? 'pass' : 'incomplete' };
  });
}
