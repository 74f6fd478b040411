import { z } from 'zod';
import { AppAnswer } from '../../engine/app-answer.ts';
import { AnyJson, AnyObject } from '../../lib/schemas.ts';
import { RunStatus, Side } from '../schemas.ts';

const Ids = z.array(z.string()).max(10_000);

export const ClaimRequest = z
  .strictObject({
    /** With 0, it only renews `working` and tells the status. */
    max: z.int().min(0).max(1000).default(8),
    /** For a process that is only one side of a release check. */
    side: Side.optional(),
    /** After this long, an input that has no answer is offered again. */
    holdSeconds: z.int().min(1).max(3600).default(300),
    /** Inputs that the process is still working on. They are held anew. */
    working: Ids.default([]),
    /** How long to wait for an input, if there is none yet. */
    waitSeconds: z.number().min(0).max(30).default(5),
  })
  .prefault({});
export type ClaimRequest = z.infer<typeof ClaimRequest>;

/** One draw's input. It never says which case it is, or what is expected. */
export const Handout = z.object({
  id: z.string(),
  side: Side,
  input: AnyJson,
  variables: AnyObject.nullable(),
  traceparent: z.string(),
});
export type Handout = z.infer<typeof Handout>;

/** A process goes on claiming while the status is `queued` or `running`. */
export const Claimed = z.object({ status: RunStatus, items: z.array(Handout) });
export type Claimed = z.infer<typeof Claimed>;

export const ProcessAnswer = AppAnswer.extend({ id: z.string() });
export const ProcessFailure = z.object({ id: z.string(), error: z.string() });
export type ProcessReply = z.infer<typeof ProcessAnswer> | z.infer<typeof ProcessFailure>;
