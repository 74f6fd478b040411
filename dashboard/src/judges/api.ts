import type { Calibration } from '../../../server/src/judges/calibration-schemas.ts';
import type {
  Agreement,
  AgreementTable,
  Correction,
  Disagreement,
  JudgeSummary,
  JudgeTrust,
  JudgeVersion,
  NewJudge,
} from '../../../server/src/judges/schemas.ts';
import type { Started } from '../../../server/src/runs/schemas.ts';
import { request } from '../api/client.ts';
import { one, type One, paged, type Paged, whole } from '../api/query-options.ts';
import { path, withParams } from '../lib/url.ts';
import { isActive } from '../runs/api.ts';

export type { Agreement, AgreementTable, Calibration, Correction, Disagreement };
export type { JudgeSummary, JudgeTrust, JudgeVersion };
export type Judge = JudgeSummary & { calibration: Calibration | null };

/** The judge that grades every case's one-off rubric. */
export const RUBRIC = 'rubric';

export const judgeQueries = {
  list: (): Paged<JudgeSummary> => paged('/judges'),
  /** Those that a case can name, calibrated ones first. */
  named: (): One<JudgeSummary[]> => ({
    ...whole<JudgeSummary>('/judges'),
    select: (judges) =>
      judges
        .filter(({ name }) => name !== RUBRIC)
        .toSorted((a, b) => Number(b.trust.calibrated) - Number(a.trust.calibrated)),
  }),
  one: (name: string): One<Judge> =>
    one<Judge>(path`/judges/${name}`, ({ calibration }) => !!calibration && isActive(calibration)),
  versions: (name: string): One<JudgeVersion[]> => whole(path`/judges/${name}/versions`),
  agreement: (name: string, version: string): One<Agreement> =>
    one(withParams(path`/judges/${name}/agreement`, { version })),
  disagreements: (name: string, version: string): Paged<Disagreement> =>
    paged(path`/judges/${name}/disagreements`, { version, limit: '20' }),
};

export const judgeCommands = {
  save: (name: string, body: NewJudge): Promise<JudgeVersion> => request('PUT', path`/judges/${name}`, { body }),
  calibrate: (name: string, maxCostUsd: number | undefined): Promise<Started> =>
    request('POST', path`/judges/${name}/calibrations`, { body: { maxCostUsd } }),
  regrade: (runId: string, maxCostUsd: number | undefined): Promise<Started> =>
    request('POST', path`/runs/${runId}/regrade`, { body: { maxCostUsd } }),
};
