import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { NameParams } from '../lib/schemas.ts';
import { Started } from '../runs/schemas.ts';
import { type Launcher, refuseUnaffordable } from '../runs/start.ts';
import { deleteSchedule, getSchedule, listSchedules, saveSchedule } from './queries.ts';
import { Schedule, ScheduleDefinition } from './schemas.ts';
import { plannerOf, startScheduled } from './starter.ts';

export const scheduleRoutes: FastifyPluginAsyncZod<Launcher> = async (app, launcher) => {
  const { db } = launcher;
  const config = { permission: 'edit' } as const;

  app.get(
    '/api/schedules',
    { config: { permission: 'read' }, schema: { querystring: PageQuery, response: { 200: pageOf(Schedule) } } },
    ({ principal, query }) => listSchedules(db, principal.project.id, query),
  );

  app.put(
    '/api/schedules/:name',
    { config, schema: { params: NameParams, body: ScheduleDefinition, response: { 200: Schedule } } },
    async ({ principal, params: { name }, body }) => {
      const planRun = await plannerOf(launcher, principal, { name, definition: body });
      return db.transaction().execute(async (tx) => {
        const schedule = await saveSchedule(tx, principal, name, body);
        // What would fail tonight fails now, but for today's budget.
        refuseUnaffordable({ ...(await planRun(tx)), limit: undefined }, body);
        return schedule;
      });
    },
  );

  app.delete(
    '/api/schedules/:name',
    { config, schema: { params: NameParams } },
    async ({ principal, params }, reply) => {
      await db.transaction().execute((tx) => deleteSchedule(tx, principal, params.name));
      return reply.code(204).send();
    },
  );

  // Its nightly run, now.
  app.post(
    '/api/schedules/:name/runs',
    { config, schema: { params: NameParams, response: { 200: Started.optional() } } },
    async ({ principal, params }) =>
      startScheduled(launcher, principal, await getSchedule(db, principal.project.id, params.name)),
  );
};
