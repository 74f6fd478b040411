import type {
  EndpointInfo,
  EndpointInput,
  ProviderInfo,
  ProviderInput,
} from '../../../server/src/connections/schemas.ts';
import { request } from '../api/client.ts';
import { type One, whole } from '../api/query-options.ts';
import { path } from '../lib/url.ts';

export type { EndpointInfo, ProviderInfo };

export const connectionQueries = {
  providers: (): One<ProviderInfo[]> => whole('/providers'),
  endpoints: (): One<EndpointInfo[]> => whole('/endpoints'),
};

export const connectionCommands = {
  putProvider: (name: string, body: ProviderInput): Promise<ProviderInfo> =>
    request('PUT', path`/providers/${name}`, { body }),
  deleteProvider: (name: string): Promise<null> => request('DELETE', path`/providers/${name}`),
  putEndpoint: (name: string, body: EndpointInput): Promise<EndpointInfo> =>
    request('PUT', path`/endpoints/${name}`, { body }),
  deleteEndpoint: (name: string): Promise<null> => request('DELETE', path`/endpoints/${name}`),
};
