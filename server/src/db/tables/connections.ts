import type { ProviderKind } from '../../engine/provider.ts';

interface Connection {
  projectId: number;
  name: string;
  requestsPerMinute: number | null;
}

/** Every buffer here is encrypted. */
export interface ConnectionTables {
  providers: Connection & { kind: ProviderKind; baseUrl: string; apiKey: Buffer | null };
  endpoints: Connection & {
    url: string;
    fullUrl: Buffer | null;
    headers: Buffer | null;
    headerNames: string[];
    timeoutSeconds: number;
    concurrency: number;
    updatedAt: string;
  };
}
