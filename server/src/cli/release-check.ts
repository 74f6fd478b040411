import type { ReleaseCheckOptions, ReleaseReport } from '@goldtrace/sdk';
import { asPlainText } from '../client/reports/document.ts';
import { releaseCheckJunit } from '../client/reports/junit.ts';
import { type CheckReport, releaseCheckDocument } from '../client/reports/release-check.ts';
import { estimateDocument } from '../client/reports/runs.ts';
import type { Rule } from '../releases/schemas.ts';
import { runSession, type SessionFlags } from './evals/session.ts';
import { readTarget, type TargetFlags, usageError } from './evals/targets.ts';

type BaselineFlags = { [Name in Exclude<keyof TargetFlags, 'version'> as `baseline${Capitalize<Name>}`]?: string };

export interface ReleaseCheckFlags extends SessionFlags, TargetFlags, BaselineFlags {
  candidate?: string;
  baseline?: string;
  stored?: boolean;
  rule?: Rule;
  minPassRate?: number;
  maxCostPerAnswer?: number;
  maxP95Latency?: number;
  estimate?: boolean;
}

async function readBaseline(flags: ReleaseCheckFlags): Promise<ReleaseCheckOptions['baseline']> {
  const { baseline: version, baselineEndpoint: endpoint, baselineModule: module, baselineCommand: command } = flags;
  const { baselinePrompt: prompt = flags.prompt, baselineCommit: commit, baselineFingerprint: fingerprint } = flags;
  const isCode = endpoint ?? module ?? command ?? fingerprint;
  if (isCode && !commit) usageError('--baseline-commit is required, since it tells one release from another.');
  if (version ?? endpoint ?? module ?? command)
    return readTarget(
      { prompt, version, endpoint, module, command, commit, fingerprint },
      { version: '--baseline', prefix: '--baseline-' },
    );
  if (!flags.stored)
    usageError('Give --baseline, --baseline-endpoint, --baseline-module or --baseline-command, or use --stored.');
  return commit ? { commit, fingerprint } : undefined;
}

export function releaseCheck(flags: ReleaseCheckFlags): Promise<never> {
  const kind = { path: '/api/release-checks', afterwards: 'The same command goes on from the draws that it has.' };
  return runSession(flags, kind, async ({ goldtrace, api, options }) => {
    const { minPassRate, maxCostPerAnswer: maxCostPerAnswerUsd, maxP95Latency: maxP95LatencyMs } = flags;
    const request: ReleaseCheckOptions = {
      ...options,
      candidate: await readTarget({ ...flags, version: flags.candidate }, { version: '--candidate', prefix: '--' }),
      baseline: await readBaseline(flags),
      mode: flags.stored ? 'stored' : 'live',
      rule: flags.rule,
      limits: { minPassRate, maxCostPerAnswerUsd, maxP95LatencyMs },
    };
    if (flags.estimate) {
      const data = await goldtrace.estimate(request);
      return { data, document: estimateDocument(data), exit: 'pass' };
    }
    const check = (await goldtrace.releaseCheck(request)) as ReleaseReport & CheckReport;
    const document = releaseCheckDocument(check, `${api.url}/#/projects/${check.projectId}/release-checks/${check.id}`);
    const junit = releaseCheckJunit(check, document.summary, asPlainText(document));
    return { data: check, document, junit, exit: check.verdict ?? 'incomplete' };
  });
}
