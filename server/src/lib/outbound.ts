import http, { type IncomingMessage, type RequestOptions } from 'node:http';
import https from 'node:https';
import { urlToHttpOptions } from 'node:url';
import { type AddressRule, ForbiddenAddress, hostOf, isLinkLocal, lookupExcept } from './addresses.ts';

export const MEGABYTE = 1024 * 1024;

export type Reply = IncomingMessage & { statusCode: number };
export type Post = (json: string, signal: AbortSignal, headers?: Record<string, string>) => Promise<Reply>;

export class ReplyTooLarge extends Error {
  override readonly name = 'ReplyTooLarge';
}

type Send = (options: RequestOptions, body?: string) => Promise<Reply>;

/** Follows no redirect. It is not built on `fetch`, which has no place to check a resolved address. */
function sendTo(url: URL, isForbidden: AddressRule): Send {
  // An address that is written out is never looked up.
  if (isForbidden(hostOf(url))) return () => Promise.reject(new ForbiddenAddress(url.hostname));
  const { request } = url.protocol === 'https:' ? https : http;
  const target = { ...urlToHttpOptions(url), lookup: lookupExcept(isForbidden) };
  return (options, body) =>
    new Promise((resolve, reject) => {
      const headers = { 'user-agent': 'goldtrace', ...options.headers, 'accept-encoding': 'identity' };
      request({ ...target, ...options, headers }, (reply) => resolve(reply as Reply))
        .on('error', reject)
        .end(body);
    });
}

/** Posts JSON to one URL. The caller reads the reply to its end, or destroys it. */
export function postTo(url: URL, headers: Record<string, string>, isForbidden: AddressRule = isLinkLocal): Post {
  const send = sendTo(url, isForbidden);
  return (json, signal, more) =>
    send({ method: 'POST', signal, headers: { ...headers, 'content-type': 'application/json', ...more } }, json);
}

export function responseOf(reply: Reply, maxBytes: number): Response {
  const headers = Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(chunksOf(reply, maxBytes), { status: reply.statusCode, headers });
}

/** For a library that takes a `fetch`, sends text or forms, and reads small replies. */
export async function guardedFetch(
  url: string,
  { method, headers, signal, body }: Pick<RequestOptions, 'method' | 'headers' | 'signal'> & { body?: unknown },
  isForbidden: AddressRule = isLinkLocal,
): Promise<Response> {
  const reply = await sendTo(new URL(url), isForbidden)({ method, headers, signal }, body?.toString());
  return responseOf(reply, MEGABYTE);
}

async function* chunksOf(reply: Reply, maxBytes: number): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of reply as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new ReplyTooLarge(`The reply is larger than ${maxBytes / MEGABYTE} MB.`);
    yield chunk;
  }
}

const utf8 = new TextDecoder();

export async function readText(reply: Reply, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of chunksOf(reply, maxBytes)) chunks.push(chunk);
  return utf8.decode(Buffer.concat(chunks));
}

/** The data of each server-sent event. */
export async function* readEvents(reply: Reply, maxBytes: number): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let unfinished = '';
  let data: string[] = [];
  for await (const chunk of chunksOf(reply, maxBytes)) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      if (line.startsWith('data:')) data.push(line.slice('data:'.length).trim());
      else if (data.length && !line.trim()) {
        yield data.join('\n');
        data = [];
      }
    }
  }
}
