import { callApi } from '../api.ts';
import type { Server } from '../delivery/config.ts';
import { toJson } from '../json.ts';
import { Loop } from './loop.ts';
import { RemoteRun, REQUEST_TIMEOUT_MS } from './remote-run.ts';
import { planRecording, planReleaseCheck, planRun, type Plan } from './requests.ts';
import type {
  BaselineOptions,
  BaselineReport,
  Estimate,
  EvaluateOptions,
  ReleaseCheckOptions,
  ReleaseReport,
  RunOptions,
  RunReport,
} from './types.ts';

/** It is tried once and never aborted, since either could leave a run whose id nobody knows. */
function submit<Reply>(server: Server, path: string, { body }: Plan, { signal }: RunOptions): Promise<Reply> {
  signal?.throwIfAborted();
  return callApi(server, path, { body: toJson(body), timeoutMs: REQUEST_TIMEOUT_MS });
}

async function follow<Report>(
  server: Server,
  path: string,
  { generators }: Plan,
  options: RunOptions,
): Promise<{ report: Report; hadEnded: boolean }> {
  const run = new RemoteRun(server, path, options.outageTimeoutMs);
  const hadEnded = await new Loop(run, generators, options).finish();
  return { report: await run.call('', undefined, options.signal), hadEnded };
}

/** A release check or a recording, of which the server keeps one however often it is asked. */
async function askOnce<Report extends BaselineReport>(
  server: Server,
  path: string,
  plan: Plan,
  options: RunOptions,
): Promise<Report> {
  const { id, reused } = await submit<{ id: string; reused: boolean }>(server, path, plan, options);
  options.onStart?.({ id, reused });
  const { report, hadEnded } = await follow<Report>(server, `${path}/${id}`, plan, options);
  return { ...report, reused, wasStored: reused && hadEnded && report.status === 'complete' };
}

export async function evaluate(server: Server, options: EvaluateOptions<never>): Promise<RunReport> {
  const plan = await planRun(options);
  async function run(id: string): Promise<RunReport> {
    options.onStart?.({ id, reused: false });
    const { report } = await follow<RunReport>(server, `/api/runs/${id}`, plan, options);
    return report.rerunId ? { ...report, rerun: await run(report.rerunId) } : report;
  }
  return run((await submit<{ id: string }>(server, '/api/runs', plan, options)).id);
}

export async function releaseCheck(server: Server, options: ReleaseCheckOptions<never>): Promise<ReleaseReport> {
  return askOnce(server, '/api/release-checks', await planReleaseCheck(options), options);
}

export async function recordBaseline(server: Server, options: BaselineOptions<never>): Promise<BaselineReport> {
  return askOnce(server, '/api/baselines', await planRecording(options), options);
}

export async function estimate(
  server: Server,
  options: EvaluateOptions<never> | ReleaseCheckOptions<never>,
): Promise<Estimate> {
  return 'candidate' in options
    ? submit(server, '/api/release-check-estimates', await planReleaseCheck(options), options)
    : submit(server, '/api/run-estimates', await planRun(options), options);
}
