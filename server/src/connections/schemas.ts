import { z } from 'zod';
import { OutboundUrl } from '../lib/addresses.ts';

const OUR_HEADERS =
  /^(host|connection|upgrade|expect|traceparent|(content|transfer|accept)-encoding|content-(type|length))$/i;

const RequestsPerMinute = z.int().min(1).max(1_000_000).nullable();
const ProviderKind = z.enum(['openai', 'anthropic']);

const BaseUrl = OutboundUrl.refine((url) => {
  const { username, password, search, hash } = new URL(url);
  return !(username || password || search || hash);
}, 'cannot have a user, a password, a query or a fragment. Give the key as apiKey');

export const ProviderInput = z.strictObject({
  kind: ProviderKind,
  baseUrl: BaseUrl.nullish(),
  /** Left out, the stored key stays. Null removes it. */
  apiKey: z
    .string()
    .trim()
    .regex(/^[!-~]{1,4096}$/, 'must be up to 4,096 ASCII characters with no spaces')
    .nullish(),
  requestsPerMinute: RequestsPerMinute.default(null),
});
export type ProviderInput = z.infer<typeof ProviderInput>;

export const ProviderInfo = z.object({
  /** Null for the server's default provider. */
  name: z.string().nullable(),
  kind: ProviderKind,
  baseUrl: z.string(),
  hasKey: z.boolean(),
  requestsPerMinute: RequestsPerMinute,
  /** Set by the server's environment. */
  builtIn: z.boolean(),
});
export type ProviderInfo = z.infer<typeof ProviderInfo>;

const HeaderValue = z
  .string()
  .trim()
  .regex(/^[ -~]{1,8192}$/, 'must be one line of up to 8,192 ASCII characters');

const RequestHeaders = z.record(z.string(), HeaderValue).superRefine((headers, { addIssue }) => {
  const names = Object.keys(headers).map((name) => name.toLowerCase());
  if (names.length > 50) addIssue('cannot be more than 50');
  // A name that is not one may be a whole pasted line, so it is not quoted.
  if (names.some((name) => !/^[\w!#$%&'*+.^`|~-]{1,200}$/.test(name)))
    addIssue('a name must be one word, such as X-Api-Key');
  if (new Set(names).size < names.length) addIssue('a name is given twice');
  for (const name of names) if (OUR_HEADERS.test(name)) addIssue(`${name} is set by Goldtrace`);
});

export const EndpointInput = z.strictObject({
  /** Left out, the stored URL stays, with the parts that are not shown. */
  url: OutboundUrl.optional(),
  /** Left out, the stored headers stay. */
  headers: RequestHeaders.optional(),
  timeoutSeconds: z.number().min(0.1).max(3600).default(60),
  concurrency: z.int().min(1).max(1000).default(8),
  requestsPerMinute: RequestsPerMinute.default(null),
});
export type EndpointInput = z.infer<typeof EndpointInput>;

export const EndpointInfo = z.object({
  name: z.string(),
  /** Without a user, a password or a query. */
  url: z.string(),
  urlHasHiddenParts: z.boolean(),
  headerNames: z.array(z.string()),
  timeoutSeconds: z.number(),
  concurrency: z.int(),
  requestsPerMinute: RequestsPerMinute,
  updatedAt: z.string(),
});
export type EndpointInfo = z.infer<typeof EndpointInfo>;
