import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { urlToHttpOptions } from 'node:url';
import { type AddressRule, ForbiddenAddress, hostOf, isLinkLocal, lookupExcept } from './addresses.ts';

export const MEGABYTE = 1024 * 1024;

export type Reply = IncomingMessage & { statusCode: number };
export type Post = (json: string, signal: AbortSignal, headers?: Record<string, string>) => Promise<Reply>;

export class ReplyTooLarge extends Error {
  override readonly name = 'ReplyTooLarge';
}

/**
 * Posts JSON to one URL, and follows no redirect. It is not built on `fetch`, which has no place to check a
 * resolved address. The caller reads the reply to its end, or destroys it.
 */
export function postTo(url: URL, headers: Record<string, string>, isForbidden: AddressRule = isLinkLocal): Post {
  // An address that is written out is never looked up.
  if (isForbidden(hostOf(url))) return () => Promise.reject(new ForbiddenAddress(url.hostname));
  const { request } = url.protocol === 'https:' ? https : http;
  const options = { ...urlToHttpOptions(url), method: 'POST', lookup: lookupExcept(isForbidden) };
  const always = {
    'user-agent': 'goldtrace',
    ...headers,
    'content-type': 'application/json',
    'accept-encoding': 'identity',
  };
  return (json, signal, more) =>
    new Promise((resolve, reject) => {
      request({ ...options, signal, headers: { ...always, ...more } }, (reply) => resolve(reply as Reply))
        .on('error', reject)
        .end(json);
    });
}

export async function* chunksOf(reply: Reply, maxBytes: number): AsyncGenerator<Buffer> {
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
