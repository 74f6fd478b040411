import { z } from 'zod';
import { DrawTotals, RunHead } from '../runs/schemas.ts';

export const Calibration = RunHead.pick({
  id: true,
  status: true,
  error: true,
  startedBy: true,
  createdAt: true,
  finishedAt: true,
}).extend({
  ...DrawTotals.shape,
  judge: z.string(),
  version: z.int(),
  /** One for each labelled output that needed a verdict. */
  plannedDraws: z.int(),
});
export type Calibration = z.infer<typeof Calibration>;
