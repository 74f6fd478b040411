import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { NotCompleted } from '../engine/types.ts';
import type { Launcher } from '../runs/start.ts';
import { NewTrial, PlaygroundSource, SourceQuery, Trial } from './schemas.ts';
import { openSource } from './source.ts';
import { tryDraft } from './trial.ts';

export const playgroundRoutes: FastifyPluginAsyncZod<Launcher> = async (app, launcher) => {
  app.get(
    '/api/playground/source',
    { config: { permission: 'read' }, schema: { querystring: SourceQuery, response: { 200: PlaygroundSource } } },
    ({ principal, query }) => openSource(launcher.db, principal.project, query),
  );

  app.post(
    '/api/playground/trials',
    { config: { permission: 'edit' }, schema: { body: NewTrial, response: { 200: Trial } } },
    ({ principal, body }, reply) => {
      const hungUp = new AbortController();
      // With this reason the engine ends the draw in order, so that what it has spent is still counted.
      reply.raw.once('close', () => hungUp.abort(new NotCompleted('target_failed', 'It was cancelled.')));
      return tryDraft(launcher, principal, body, hungUp.signal);
    },
  );
};
