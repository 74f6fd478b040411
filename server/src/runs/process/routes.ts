import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { readBatch, writeBatch } from '../../ingest/batch.ts';
import { isJsonObject } from '../../lib/json.ts';
import { BatchReply, IdParams } from '../../lib/schemas.ts';
import { getRun } from '../queries.ts';
import type { KindRoutes } from '../shared-routes.ts';
import { isUnderWay } from '../status.ts';
import { claimHandouts, renewHandouts, storeReplies } from './handouts.ts';
import { Claimed, ClaimRequest, ProcessAnswer, ProcessFailure } from './schemas.ts';

const LONGEST_POLL_MS = 200;

/** Each form is checked by its own schema, so that the message names the field. */
const Reply = z.unknown().transform((given, context) => {
  const parsed = (isJsonObject(given) && given.error != null ? ProcessFailure : ProcessAnswer).safeParse(given);
  for (const { path, message } of parsed.error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
  return parsed.data ?? z.NEVER;
});

/** How the user's own process takes inputs and gives answers. It needs the right that starts such a run. */
export const processRoutes: FastifyPluginAsyncZod<KindRoutes> = async (app, { db, path, kind, starter }) => {
  const config = { permission: starter };
  let isClosing = false;
  app.addHook('preClose', async () => void (isClosing = true));

  app.post(
    `${path}/:id/claims`,
    { config, schema: { params: IdParams, body: ClaimRequest, response: { 200: Claimed } } },
    async ({ principal, params, body, socket }) => {
      const deadline = Date.now() + body.waitSeconds * 1000;
      for (let pauseMs = 0; ; pauseMs = Math.min(LONGEST_POLL_MS, 1.5 * pauseMs + 10)) {
        const { id, status } = await getRun(db, principal.project.id, kind, params.id);
        if (!pauseMs) await renewHandouts(db, id, body);
        if (!isUnderWay({ status })) return { status, items: [] };
        // What a client that has hung up claimed would wait for its hold to end.
        const items = body.max && !socket.destroyed ? await claimHandouts(db, id, body) : [];
        if (items.length || !body.max || isClosing || socket.destroyed || Date.now() >= deadline)
          return { status, items };
        await sleep(pauseMs);
      }
    },
  );

  app.post(
    `${path}/:id/answers`,
    { config, schema: { params: IdParams, response: { 200: BatchReply } } },
    async ({ principal, params, body }) => {
      const { id } = await getRun(db, principal.project.id, kind, params.id);
      return writeBatch(readBatch(body, Reply), (replies) => storeReplies(db, id, replies).then(() => []));
    },
  );
};
