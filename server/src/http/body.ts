import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { AppError, messageOf } from '../lib/errors.ts';
import { type Json, parseJson } from '../lib/json.ts';

export const MAX_BODY_BYTES = 16 * 2 ** 20;
export const BODY_TOO_LARGE = `The body is too large. The limit is ${MAX_BODY_BYTES / 2 ** 20} MiB, after inflating. Send fewer records at once.`;

const inflate = promisify(gunzip);
const utf8 = new TextDecoder('utf-8', { fatal: true });

async function decompress({ headers, routeOptions }: FastifyRequest, body: Buffer): Promise<Buffer> {
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return body;
  if (encoding !== 'gzip')
    throw new AppError('unsupported_media_type', 'Send the body plain, or with "Content-Encoding: gzip".');
  return inflate(body, { maxOutputLength: routeOptions.bodyLimit }).catch((error: unknown) => {
    throw error instanceof RangeError
      ? new AppError('too_large', BODY_TOO_LARGE)
      : new AppError('invalid_input', `The body is not valid gzip: ${messageOf(error)}.`);
  });
}

async function readJson(request: FastifyRequest, body: Buffer): Promise<Json | undefined> {
  const bytes = await decompress(request, body);
  request.bodyBytes = bytes.length;
  if (!bytes.length) return undefined;
  try {
    return parseJson(utf8.decode(bytes));
  } catch (error) {
    throw new AppError(
      'invalid_input',
      error instanceof RangeError ? 'The body nests too deeply.' : `The body is not JSON in UTF-8: ${messageOf(error)}`,
    );
  }
}

/** JSON is the only kind of body, which also keeps other sites' forms from posting here. */
export function acceptJsonBodies(app: FastifyInstance): void {
  app.decorateRequest('bodyBytes', 0);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, readJson);
}
