import { basename } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { ApiClient } from '../../client/api-client.ts';
import { printable } from '../../client/reports/document.ts';
import { uploadOf } from '../../client/uploads.ts';
import { figuresOf } from '../../evals/store/runs.ts';
import { readProject } from '../../evals/store/settings.ts';
import { AppError } from '../../lib/errors.ts';
import { plural } from '../../lib/text.ts';
import type { Uploaded } from '../../runs/uploads/schemas.ts';
import type { Globals } from './commands.ts';
import { outputFor } from './output.ts';
import { storeOf } from './store.ts';

const TIMEOUT_MS = 10 * 60_000;
const FromServer = z.object({ cases: z.object({ dataset: z.string() }) });

export interface UploadFlags extends Globals {
  suite?: string;
}

export async function upload(reference: string, flags: UploadFlags): Promise<void> {
  const api = ApiClient.fromEnvironment(process.env, { timeoutMs: TIMEOUT_MS });
  const store = storeOf(flags);
  const run = store.resolve(reference);
  const { matrix } = figuresOf(run);
  if (!matrix.length) throw new AppError('conflict', `Run ${run.id} has no results to upload.`);
  const snapshot: unknown = parse(store.snapshot(run.id) ?? '', { uniqueKeys: false, logLevel: 'error' });
  // A no-look run has other ids than its dataset, and no text to erase.
  const sourceDataset = run.no_look ? undefined : FromServer.safeParse(snapshot).data?.cases.dataset;
  const suite = flags.suite ?? basename(readProject(flags.config).directory);
  const output = outputFor(flags);

  const runs: (Uploaded & { variant: string; model: string; url: string })[] = [];
  for (const { variant, model } of matrix) {
    const request = { suite, sourceDataset, ...(await uploadOf(run, { variant, model }, store.cells(run.id))) };
    const uploaded = await api.call<Uploaded>('POST', '/api/run-uploads', request);
    runs.push({ variant, model, ...uploaded, url: `${api.url}/#/projects/${uploaded.projectId}/runs/${uploaded.id}` });
    if (uploaded.erasedCases)
      output.warn(
        `${variant} × ${model}: left out ${plural(uploaded.erasedCases, 'case')} that the server has erased.`,
      );
  }
  output.result({ run_id: run.id, runs }, () =>
    runs
      .map(({ variant, model, stored, url }) => {
        const name = printable(`${variant} × ${model}`);
        return `${name} ${stored ? 'is uploaded' : 'was there already'}:\n  ${url}`;
      })
      .join('\n'),
  );
}
