import { stringifyJson } from '../lib/json.ts';
import type { NewReleaseCheck, ReleaseCheck, ReleaseCheckStarted, Verdict } from '../releases/schemas.ts';
import { ApiClient } from '../client/api-client.ts';
import { describeReleaseCheck } from '../client/release-report.ts';

const EXIT_CODES: Record<Verdict, number> = { pass: 0, block: 1, incomplete: 3 };
const PROGRESS_EVERY_MS = 10_000;

export type ReleaseCheckOptions = NewReleaseCheck & { timeout: number; json?: boolean };

export async function releaseCheck({ timeout, json, ...request }: ReleaseCheckOptions): Promise<void> {
  const api = ApiClient.fromEnvironment(process.env);
  const { id, reused } = await api.call<ReleaseCheckStarted>('POST', '/api/release-checks', request);
  if (reused) console.error('This comparison was asked for before, so its draws and any verdict stand.');

  let reported = Date.now();
  const check = await api.wait<ReleaseCheck>(`/api/release-checks/${id}`, {
    timeoutMs: timeout * 1000,
    onProgress({ status, completed, plannedDraws }) {
      if (Date.now() - reported < PROGRESS_EVERY_MS) return;
      reported = Date.now();
      console.error(
        status === 'queued' ? 'Waiting for a worker.' : `${completed} draws done, of at least ${plannedDraws}.`,
      );
    },
  });

  console.log(
    json
      ? stringifyJson(check, 2)
      : `${describeReleaseCheck(check)}\n  Details   ${api.url}/#/projects/${check.projectId}/release-checks/${id}`,
  );
  process.exitCode = EXIT_CODES[check.verdict ?? 'incomplete'];
}
