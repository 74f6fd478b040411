import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { PROTOBUF } from '../ingest/otlp/protobuf.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { holdsMoreValuesThan, type Json, parseJson } from '../lib/json.ts';
import { MAX_BODY_VALUES, tooManyValues } from '../lib/schemas.ts';

export const MAX_BODY_BYTES = 16 * 2 ** 20;

export function bodyTooLarge({ routeOptions }: FastifyRequest): AppError {
  const limit =
    routeOptions.bodyLimit < 2 ** 20 ? `${routeOptions.bodyLimit} bytes` : `${routeOptions.bodyLimit / 2 ** 20} MiB`;
  return new AppError(
    'too_large',
    `The body is too large. The limit is ${limit}, after inflating. Send fewer records at once.`,
  );
}

export function unsupportedBody({ routeOptions }: FastifyRequest): AppError {
  const types = routeOptions.config.otlp ? `${PROTOBUF}" or "application/json` : 'application/json';
  return new AppError('unsupported_media_type', `Send the body with the header "Content-Type: ${types}".`);
}

const inflate = promisify(gunzip);
const utf8 = new TextDecoder('utf-8', { fatal: true });

async function decompress(request: FastifyRequest, body: Buffer): Promise<Buffer> {
  const { headers, routeOptions } = request;
  const encoding = headers['content-encoding']?.toLowerCase() || 'identity';
  if (encoding === 'identity') return body;
  if (encoding !== 'gzip')
    throw new AppError('unsupported_media_type', 'Send the body plain, or with "Content-Encoding: gzip".');
  return inflate(body, { maxOutputLength: routeOptions.bodyLimit }).catch((error: unknown) => {
    throw error instanceof RangeError
      ? bodyTooLarge(request)
      : new AppError('invalid_input', `The body is not valid gzip: ${messageOf(error)}.`);
  });
}

async function readBytes(request: FastifyRequest, body: Buffer): Promise<Buffer> {
  const bytes = await decompress(request, body);
  request.bodyBytes = bytes.length;
  return bytes;
}

async function readProtobuf(request: FastifyRequest, body: Buffer): Promise<Buffer> {
  if (!request.routeOptions.config.otlp && !request.is404) throw unsupportedBody(request);
  return readBytes(request, body);
}

async function readJson(request: FastifyRequest, body: Buffer): Promise<Json | undefined> {
  const bytes = await readBytes(request, body);
  if (!bytes.length) return undefined;
  try {
    const json = utf8.decode(bytes);
    if (holdsMoreValuesThan(json, MAX_BODY_VALUES)) throw tooManyValues();
    return parseJson(json);
  } catch (error) {
    if (error instanceof AppError) throw error;
    throw new AppError(
      'invalid_input',
      error instanceof RangeError ? 'The body nests too deeply.' : `The body is not JSON in UTF-8: ${messageOf(error)}`,
    );
  }
}

/** A form can send neither kind, which keeps other sites from posting here. */
export function acceptBodies(app: FastifyInstance): void {
  app.decorateRequest('bodyBytes', 0);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, readJson);
  app.addContentTypeParser(PROTOBUF, { parseAs: 'buffer' }, readProtobuf);
}
