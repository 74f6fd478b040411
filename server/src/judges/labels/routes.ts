import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { audit } from '../../access/audit.ts';
import { isAnyOf } from '../../db/bulk.ts';
import { MAX_FILE_BYTES } from '../../formats/forms.ts';
import { asDownload } from '../../formats/download.ts';
import { AppError } from '../../lib/errors.ts';
import { pageOf, PageQuery } from '../../lib/paging.ts';
import { IdParams, NameParams } from '../../lib/schemas.ts';
import type { Launcher } from '../../runs/start.ts';
import { currentJudge, getJudge } from '../versions.ts';
import { importLabels, listLabels, readAllLabels } from './exchange.ts';
import { readLabelFile, writeLabels } from './files.ts';
import { deleteItems } from './items.ts';
import { giveLabel, offerNext } from './queue.ts';
import {
  GivenLabel,
  LabelExportQuery,
  LabelFile,
  LabelsImported,
  LabelsSaved,
  NewLabels,
  Offer,
  QueueRequest,
  Revealed,
  StoredLabel,
} from './schemas.ts';

export const labelRoutes: FastifyPluginAsyncZod<Launcher> = async (app, { db, judge: rubric }) => {
  const edit = { permission: 'edit' } as const;

  app.post(
    '/api/judges/:name/labels',
    { config: edit, schema: { params: NameParams, body: NewLabels, response: { 200: LabelsSaved } } },
    ({ principal, params, body }) =>
      db
        .transaction()
        .execute(async (tx) =>
          importLabels(tx, principal, await currentJudge(tx, principal, params.name, rubric), body),
        ),
  );

  app.get(
    '/api/judges/:name/labels',
    {
      config: { permission: 'read' },
      schema: { params: NameParams, querystring: PageQuery, response: { 200: pageOf(StoredLabel) } },
    },
    ({ principal, params, query }) => listLabels(db, principal.project.id, params.name, query),
  );

  app.post(
    '/api/judges/:name/label-imports',
    {
      config: edit,
      bodyLimit: 1.5 * MAX_FILE_BYTES,
      schema: { params: NameParams, body: LabelFile, response: { 200: LabelsImported } },
    },
    async ({ principal, params, body }) => {
      const { labels, whereOf, notes } = await readLabelFile(body);
      const saved = await db
        .transaction()
        .execute(async (tx) =>
          importLabels(tx, principal, await currentJudge(tx, principal, params.name, rubric), labels, whereOf),
        );
      return { ...saved, notes };
    },
  );

  app.get(
    '/api/judges/:name/label-export',
    { config: { permission: 'read', download: true }, schema: { params: NameParams, querystring: LabelExportQuery } },
    async ({ principal: { project }, params, query: { format } }, reply) => {
      const { name } = await getJudge(db, project.id, params.name);
      const labels = await readAllLabels(db, project.id, name);
      const { headers, body } = asDownload(`${name}-labels`, format, writeLabels(labels, format));
      return reply.headers(headers).send(body);
    },
  );

  app.post(
    '/api/label-queue/next',
    { config: edit, schema: { body: QueueRequest, response: { 200: Offer } } },
    async ({ principal, body }) => ({
      item: await db.transaction().execute((tx) => offerNext(tx, principal, body)),
    }),
  );

  app.put(
    '/api/labels/:id',
    { config: edit, schema: { params: IdParams, body: GivenLabel, response: { 200: Revealed } } },
    ({ principal, params, body }) => db.transaction().execute((tx) => giveLabel(tx, principal, params.id, body)),
  );

  // Removing the outputs that a judge gets wrong would flatter it, so this is for admins, and logged.
  app.delete(
    '/api/labels/:id',
    { config: { permission: 'admin' }, schema: { params: IdParams } },
    async ({ principal, params }, reply) => {
      await db.transaction().execute(async (tx) => {
        if (!(await deleteItems(tx, principal.project.id, isAnyOf('id', [params.id]))))
          throw new AppError('not_found', `No labelled output has the id ${params.id}.`);
        await audit(tx, principal, 'labels.deleted', { id: params.id });
      });
      return reply.code(204).send();
    },
  );
};
