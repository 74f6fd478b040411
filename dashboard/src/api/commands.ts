import { path } from '../lib/url.ts';
import { request } from './client.ts';
import type * as Api from './types.ts';

/** Every write to the API. Call them inside `createAction`, or a `FormDialog`. */
export const commands = {
  saveDataset: (name: string, body: Api.SuiteSettings): Promise<Api.Dataset> =>
    request('PUT', path`/datasets/${name}`, { body }),
  archiveCase: (dataset: string, id: string): Promise<null> =>
    request('DELETE', path`/datasets/${dataset}/cases/${id}`),

  eraseTrace: (traceId: string): Promise<Api.Erased> => request('DELETE', path`/traces/${traceId}`),
  eraseUser: (userId: string): Promise<Api.Erased> => request('DELETE', path`/users/${userId}`),
  changeSettings: (body: Api.SettingsChange): Promise<Api.SettingsView> => request('PATCH', '/settings', { body }),

  createKey: (body: Api.NewKey): Promise<Api.CreatedKey> => request('POST', '/keys', { body }),
  revokeKey: (id: string): Promise<null> => request('DELETE', path`/keys/${id}`),
};
