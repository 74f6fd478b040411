import { z } from 'zod';

/** It does not count cases, since that would tell whether a trace was the source of a sealed one. */
export const Erased = z.object({ traces: z.int() });
export type Erased = z.infer<typeof Erased>;
