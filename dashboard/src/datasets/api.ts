import type { Imported, ImportPreview, ImportRequest } from '../../../server/src/datasets/import-schemas.ts';
import type { Health } from '../../../server/src/datasets/schemas.ts';
import type { Form } from '../../../server/src/formats/forms.ts';
import { request } from '../api/client.ts';
import { one, type One } from '../api/query-options.ts';
import { session } from '../app/session.svelte.ts';
import { path, withParams } from '../lib/url.ts';

export type { Form, Health, ImportPreview, ImportRequest };

export const healthOf = (dataset: string): One<Health> => one(path`/datasets/${dataset}/health`);

export const previewImport = (dataset: string, body: ImportRequest): Promise<ImportPreview> =>
  request('POST', path`/datasets/${dataset}/import-previews`, { body });

export const importCases = (dataset: string, body: ImportRequest): Promise<Imported> =>
  request('POST', path`/datasets/${dataset}/imports`, { body });

export const exportHref = (dataset: string, format: Form): string =>
  withParams(path`api/datasets/${dataset}/export`, { format, project: String(session.projectId) });
