import Anthropic, { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import type { RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages';
import { stringifyJson } from '../../lib/json.ts';
import { type Post, postTo, responseOf } from '../../lib/outbound.ts';
import { readMessage, readMessageStream } from './anthropic-reply.ts';
import { toMessagesRequest } from './anthropic-request.ts';
import { classify } from './failures.ts';
import { type Chat, MAX_REPLY_BYTES, type Server, urlUnder } from './types.ts';

const PATH = '/v1/messages';
/** The client's version of the API refuses these for every model. The one before takes them where the model does. */
const SAMPLING_PARAMS = ['temperature', 'top_p', 'top_k'];
const SAMPLING_VERSION = { 'anthropic-version': '2023-06-01' };
const BILLING_CODES = /billing|spend_limit_reached/;
/** These two come as a plain 400, and only their wording tells them from a bad request. */
const BILLING_MESSAGES =
  /^(Your credit balance is too low|You have reached your specified (workspace )?API usage limits)/;
const ABOUT_FORMAT = /output_config\.format|output[ _]format|structured output/i;

/** Of the client's headers only the version goes, since it adds those of ANTHROPIC_CUSTOM_HEADERS whatever it is told. */
function fetchThrough(post: Post): (url: unknown, init?: RequestInit) => Promise<Response> {
  return async (_url, init) => {
    const version = new Headers(init?.headers).get('anthropic-version') ?? '';
    const reply = await post(init?.body as string, init?.signal as AbortSignal, { 'anthropic-version': version });
    return responseOf(reply, MAX_REPLY_BYTES);
  };
}

function failureOf(error: unknown): unknown {
  if (error instanceof APIConnectionError) return error.cause ?? error;
  if (!(error instanceof APIError)) return error;
  const { status, headers, message, apiMessage, type, errorCode } = error as APIError;
  return classify({
    status,
    headers: Object.fromEntries(headers ?? []),
    message,
    isBilling: BILLING_CODES.test(`${type} ${errorCode}`) || BILLING_MESSAGES.test(String(apiMessage)),
    param: ABOUT_FORMAT.test(message) ? 'response_format' : null,
  });
}

/** Anthropic's Messages API. */
export function anthropicChat({ baseUrl, apiKey }: Server): Chat {
  const headers = { ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  const client = new Anthropic({
    baseURL: baseUrl,
    // Without one, the client would look for credentials in the environment and on disk.
    apiKey: 'unused',
    fetch: fetchThrough(postTo(urlUnder(baseUrl, PATH), headers)),
    // Its retries would repeat billing errors and escape the rate limit. Its spans and logs would hold sealed cases.
    maxRetries: 0,
    openTelemetry: false,
    logLevel: 'off',
  });

  return async (request, exchange) => {
    const stream = request.stream === true;
    const body = stringifyJson(toMessagesRequest(request));
    const samples = SAMPLING_PARAMS.some((name) => request[name] != null);
    try {
      // `messages.create` would round 64-bit integers, and print a warning for each call of an older model.
      const reply = client.post<AsyncIterable<RawMessageStreamEvent>>(PATH, {
        body,
        stream,
        headers: { 'content-type': 'application/json', ...(samples && SAMPLING_VERSION) },
        signal: exchange.signal,
      });
      if (stream) return await readMessageStream(await reply, exchange);
      return readMessage(await (await reply.asResponse()).text(), exchange);
    } catch (error) {
      throw failureOf(error);
    }
  };
}
