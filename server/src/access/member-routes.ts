import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { IdParams } from '../lib/schemas.ts';
import { invite, listInvitations, withdrawInvitation } from './invitations.ts';
import { changeRole, listMembers, removeMember } from './members.ts';
import { issueReset } from './password-changes.ts';
import { Invitation, IssuedInvitation, IssuedLink, Member, NewInvitation, RoleChange } from './schemas.ts';

export const memberRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  const config = { permission: 'admin' } as const;

  app.get(
    '/api/members',
    { config, schema: { querystring: PageQuery, response: { 200: pageOf(Member) } } },
    ({ principal, query }) => listMembers(db, principal.project.id, query),
  );

  app.patch(
    '/api/members/:id',
    { config, schema: { params: IdParams, body: RoleChange, response: { 200: Member } } },
    ({ principal, params, body }) => db.transaction().execute((tx) => changeRole(tx, principal, params.id, body.role)),
  );

  app.delete('/api/members/:id', { config, schema: { params: IdParams } }, async ({ principal, params }, reply) => {
    await db.transaction().execute((tx) => removeMember(tx, principal, params.id));
    return reply.code(204).send();
  });

  app.post(
    '/api/members/:id/reset-link',
    { config, schema: { params: IdParams, response: { 200: IssuedLink } } },
    ({ principal, params }) => db.transaction().execute((tx) => issueReset(tx, principal, params.id)),
  );

  app.post(
    '/api/invitations',
    { config, schema: { body: NewInvitation, response: { 200: IssuedInvitation } } },
    ({ principal, body }) => db.transaction().execute((tx) => invite(tx, principal, body)),
  );

  app.get(
    '/api/invitations',
    { config, schema: { querystring: PageQuery, response: { 200: pageOf(Invitation) } } },
    ({ principal, query }) => listInvitations(db, principal.project.id, query),
  );

  app.delete('/api/invitations/:id', { config, schema: { params: IdParams } }, async ({ principal, params }, reply) => {
    await db.transaction().execute((tx) => withdrawInvitation(tx, principal, params.id));
    return reply.code(204).send();
  });
};
