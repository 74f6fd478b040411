import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { LimitReached } from '../access/allowances.ts';
import { isDiskFull, isOutage } from '../db/outages.ts';
import { sendOtlp } from '../ingest/otlp/reply.ts';
import { AppError, type ErrorCode } from '../lib/errors.ts';
import { bodyTooLarge, unsupportedBody } from './body.ts';
import { REQUEST_ID_HEADER, routeOf } from './requests.ts';

const STATUS: Record<ErrorCode, number> = {
  invalid_input: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  unsupported_media_type: 415,
  overloaded: 429,
  unavailable: 503,
};

function expected(error: FastifyError | AppError, request: FastifyRequest): AppError | undefined {
  if (error instanceof AppError) return error;
  if (error.statusCode === 413) return bodyTooLarge(request);
  if (error.statusCode === 415) return unsupportedBody(request);
  if (error.statusCode && error.statusCode < 500) return new AppError('invalid_input', error.message);
  if (isDiskFull(error))
    return new AppError('unavailable', "The database's disk is full. Once there is space, send the request again.");
  if (isOutage(error))
    return new AppError('unavailable', 'The database is not answering. Send the request again shortly.');
  return undefined;
}

/** The one place where a failure becomes a reply. The text of an unexpected one stays in the log. */
export function replyWithError(error: FastifyError | AppError, request: FastifyRequest, reply: FastifyReply): void {
  const known = expected(error, request);
  const status = known ? STATUS[known.code] : 500;
  if (status >= 500) request.log.error({ err: error, route: routeOf(request) }, 'A request failed');
  if (status === 429 || status === 503)
    reply.header('retry-after', known instanceof LimitReached ? known.retryAfterSeconds : 1);
  if (status === 401) reply.header('www-authenticate', 'Bearer');

  const { code, message } = known ?? {
    code: 'internal',
    message: `Something went wrong. The server's log has the cause, under ${request.id}.`,
  };
  // A URL that cannot be routed gets here without passing any hook.
  reply.code(status).header(REQUEST_ID_HEADER, request.id);
  if (request.routeOptions.config.otlp || (request.is404 && request.url.startsWith('/v1')))
    sendOtlp(reply, 'Status', { message });
  else reply.send({ error: { code, message, requestId: request.id } });
}
