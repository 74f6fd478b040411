import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { pageOf, PageQuery } from '../lib/paging.ts';
import { IdParams } from '../lib/schemas.ts';
import { listAuditLog } from './audit.ts';
import type { Keyring } from './keyring.ts';
import { createKey, listKeys, revokeKey } from './keys.ts';
import { memberRoutes } from './member-routes.ts';
import { createProject, renameProject } from './projects.ts';
import {
  AuditEntry,
  AuditQuery,
  CreatedKey,
  CreatedProject,
  KeyInfo,
  NewKey,
  ProjectInfo,
  ProjectName,
} from './schemas.ts';

export const accessRoutes: FastifyPluginAsyncZod<{ db: Database; keyring: Keyring }> = async (app, { db, keyring }) => {
  const config = { permission: 'admin' } as const;
  await app.register(memberRoutes, { db });

  app.post('/api/keys', { config, schema: { body: NewKey, response: { 200: CreatedKey } } }, ({ principal, body }) =>
    db.transaction().execute((tx) => createKey(tx, principal, body)),
  );

  app.get(
    '/api/keys',
    { config, schema: { querystring: PageQuery, response: { 200: pageOf(KeyInfo) } } },
    ({ principal, query }) => listKeys(db, principal.project.id, query),
  );

  app.delete('/api/keys/:id', { config, schema: { params: IdParams } }, async ({ principal, params }, reply) => {
    await db.transaction().execute((tx) => revokeKey(tx, principal, params.id));
    await keyring.forget();
    return reply.code(204).send();
  });

  app.post(
    '/api/projects',
    { config, schema: { body: ProjectName, response: { 200: CreatedProject } } },
    ({ principal, body }) => db.transaction().execute((tx) => createProject(tx, principal, body.name)),
  );

  app.patch(
    '/api/project',
    { config, schema: { body: ProjectName, response: { 200: ProjectInfo } } },
    async ({ principal, body }) => {
      const project = await db.transaction().execute((tx) => renameProject(tx, principal, body.name));
      await keyring.forget();
      return project;
    },
  );

  app.get(
    '/api/audit-log',
    { config, schema: { querystring: AuditQuery, response: { 200: pageOf(AuditEntry) } } },
    ({ principal, query }) => listAuditLog(db, principal.project.id, query),
  );
};
