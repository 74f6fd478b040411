import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { MAX_OTLP_BYTES } from '../../ingest/otlp/routes.ts';
import type { Launcher } from '../../runs/start.ts';
import { TraceParams } from '../../traces/schemas.ts';
import { catchUp } from '../queue/backlog.ts';
import { withQueue } from '../queue/items.ts';
import {
  ClosingQuery,
  Promoted,
  Promotion,
  RubricDraft,
  RubricRequest,
  SuggestedDraft,
  Trial,
  TrialRequest,
  Undoing,
} from '../schemas.ts';
import { draftCase } from './draft.ts';
import { judgesOnTrial } from './judging.ts';
import { promote, undoPromotion } from './promote.ts';
import { draftRubric } from './rubric.ts';
import { tryExpectations } from './trial.ts';

export const promotionRoutes: FastifyPluginAsyncZod<Launcher> = async (app, launcher) => {
  const { db } = launcher;
  const config = { permission: 'edit' } as const;
  // An edited input may be as large as the trace was.
  const bodyLimit = MAX_OTLP_BYTES;

  app.get(
    '/api/review/:traceId/draft',
    { config: { permission: 'read' }, schema: { params: TraceParams, response: { 200: SuggestedDraft } } },
    ({ principal, params }) => draftCase(db, principal.project, params.traceId),
  );

  app.post(
    '/api/review/:traceId/rubric',
    { config, schema: { params: TraceParams, body: RubricRequest, response: { 200: RubricDraft } } },
    ({ principal, params, body }) => draftRubric(launcher, principal, params.traceId, body),
  );

  app.post(
    '/api/review/:traceId/trial',
    { config, bodyLimit, schema: { params: TraceParams, body: TrialRequest, response: { 200: Trial } } },
    async ({ principal, params, body }) => {
      const { project } = principal;
      await catchUp(db, project);
      return tryExpectations(
        db,
        project,
        params.traceId,
        body,
        body.judge ? judgesOnTrial(launcher, principal) : undefined,
      );
    },
  );

  app.post(
    '/api/review/:traceId/promote',
    {
      config,
      bodyLimit,
      schema: { params: TraceParams, querystring: ClosingQuery, body: Promotion, response: { 200: Promoted } },
    },
    async ({ principal, params, query, body }) => {
      if (query.group === 'true') await catchUp(db, principal.project);
      return withQueue(db, principal.project.id, (tx) => promote(tx, principal, params.traceId, body, query));
    },
  );

  app.post(
    '/api/review/:traceId/undo',
    { config, schema: { params: TraceParams, body: Undoing } },
    async ({ principal, params, body }, reply) => {
      await withQueue(db, principal.project.id, (tx) => undoPromotion(tx, principal, params.traceId, body));
      return reply.code(204).send();
    },
  );
};
