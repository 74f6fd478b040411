import type { FastifyReply } from 'fastify';
import { encodeProtobuf, PROTOBUF } from './protobuf.ts';

/** OTLP answers in the encoding of the request. `json` is for a message whose JSON names differ. */
export function sendOtlp(reply: FastifyReply, type: 'Reply' | 'Status', message: object, json = message): FastifyReply {
  return reply.request.headers['content-type']?.toLowerCase().startsWith(PROTOBUF)
    ? reply.type(PROTOBUF).send(Buffer.from(encodeProtobuf(type, message)))
    : // As bytes, or the type would get a charset, and some exporters compare it exactly.
      reply.type('application/json').send(Buffer.from(JSON.stringify(json)));
}
