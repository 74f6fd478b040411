import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Keyring } from '../access/keyring.ts';
import type { Database } from '../db/tables.ts';
import { Redactor } from '../ingest/redaction/redactor.ts';
import { changeSettings, viewSettings } from './queries.ts';
import { Redacted, RedactionTrial, SettingsChange, SettingsView } from './schemas.ts';

export const settingsRoutes: FastifyPluginAsyncZod<{ db: Database; keyring: Keyring }> = async (
  app,
  { db, keyring },
) => {
  const admin = { permission: 'admin' } as const;
  const response = { 200: SettingsView };

  app.get('/api/settings', { config: { permission: 'read' }, schema: { response } }, ({ principal }) =>
    viewSettings(db, principal.project.id),
  );

  app.patch(
    '/api/settings',
    { config: admin, schema: { body: SettingsChange, response } },
    async ({ principal, body }) => {
      const settings = await db.transaction().execute((tx) => changeSettings(tx, principal, body));
      // A key's entry holds its project's settings.
      await keyring.forget();
      return settings;
    },
  );

  app.post(
    '/api/settings/redaction-trial',
    { config: admin, schema: { body: RedactionTrial, response: { 200: Redacted } } },
    ({ principal: { project }, body }) => ({
      text: new Redactor(project.secret, body.redaction ?? project.settings.redaction).text(body.text),
    }),
  );
};
