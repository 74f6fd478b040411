import type { z } from 'zod';
import type { Actor } from '../access/audit.ts';
import { lockDataset } from '../datasets/queries.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { readCaseFacts } from './cases.ts';
import { getRun, refuseUpload } from './queries.ts';
import type { Regrading, Started } from './schemas.ts';
import { type Launcher, planRun, queueRun, refuseUnaffordable } from './start.ts';
import { isUnderWay } from './status.ts';

/** Starts a run that grades another's answers by today's expectations and judges. It never calls the target. */
export async function startRegrading(
  tx: Database,
  launcher: Launcher,
  by: Actor,
  id: string,
  options: z.output<typeof Regrading>,
): Promise<Started> {
  const source = await getRun(tx, by.project.id, 'dev', id);
  refuseUpload(source);
  if (isUnderWay(source))
    throw new AppError('conflict', 'This run is still under way. Grade it again once it has ended.');
  const dataset = await lockDataset(tx, by.project.id, source.dataset);
  const [before, now] = [
    await readCaseFacts(tx, source),
    await readCaseFacts(tx, { ...source, datasetRevision: dataset.revision }),
  ];
  const answered = await tx
    .selectFrom('draws')
    .select('caseId')
    .where('runId', '=', id)
    .where('output', 'is not', null)
    .groupBy('caseId')
    .having((eb) => eb.fn.countAll(), '=', source.repeats)
    .execute();
  const caseIds = answered
    .map(({ caseId }) => caseId)
    .filter((caseId) => now.has(caseId) && now.get(caseId)?.question === before.get(caseId)?.question);
  if (!caseIds.length)
    throw new AppError(
      'conflict',
      'No case still has the input that this run answered, with an answer for each repeat.',
    );

  const plan = await planRun(tx, launcher, by, {
    ...{ kind: 'dev', dataset, caseIds, options, repeats: source.repeats, answersFrom: id },
    targets: [{ spec: source.target, key: source.targetKey }],
  });
  refuseUnaffordable(plan, options);
  return queueRun(tx, launcher.jobs, plan.row);
}
