import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import type { Database } from '../db/tables.ts';
import { MAX_FILE_BYTES } from '../formats/forms.ts';
import { writeCases } from '../formats/write-cases.ts';
import { asDownload } from '../formats/download.ts';
import { NameParams } from '../lib/schemas.ts';
import { readDevCases } from './dev-cases.ts';
import { CaseExportQuery, Import, Imported, ImportPreview } from './import-schemas.ts';
import { importCases, previewImport } from './import.ts';
import { findDataset } from './queries.ts';

export const caseFileRoutes: FastifyPluginAsyncZod<{ db: Database }> = async (app, { db }) => {
  // With room for base64 and the files' names.
  const upload = { config: { permission: 'edit' }, bodyLimit: 1.5 * MAX_FILE_BYTES } as const;

  app.post(
    '/api/datasets/:name/import-previews',
    { ...upload, schema: { params: NameParams, body: Import, response: { 200: ImportPreview } } },
    ({ principal, params, body }) => previewImport(db, principal, params.name, body),
  );

  app.post(
    '/api/datasets/:name/imports',
    { ...upload, schema: { params: NameParams, body: Import, response: { 200: Imported } } },
    ({ principal, params, body }) => importCases(db, principal, params.name, body),
  );

  app.get(
    '/api/datasets/:name/export',
    { config: { permission: 'read', download: true }, schema: { params: NameParams, querystring: CaseExportQuery } },
    async ({ principal, params, query: { format } }, reply) => {
      const cases = await readDevCases(db, await findDataset(db, principal.project.id, params.name));
      const { headers, body } = asDownload(params.name, format, writeCases(cases, format));
      return reply.headers(headers).send(body);
    },
  );
};
