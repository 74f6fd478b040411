import { createHash } from 'node:crypto';
import type { FastifyPluginAsyncZod } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { Project } from '../../access/principal.ts';
import { findProject } from '../../access/projects.ts';
import type { Database } from '../../db/tables.ts';
import { AppError } from '../../lib/errors.ts';
import { keyedHash, sha256 } from '../../lib/hashes.ts';
import { arrivalTime } from '../../lib/time.ts';
import { MAX_OTLP_BYTES } from '../otlp/routes.ts';
import type { TraceWriter } from '../writer.ts';

// Langfuse's SDKs take each inline file out of its span, ask for an address, and upload it there without a key.

const LINK_SECONDS = 3600;
/** In base64 it is a third larger, and must still fit where a span would. */
const MAX_FILE_BYTES = MAX_OTLP_BYTES / 2;

const NewUpload = z.object({
  traceId: z.string().regex(/^[\da-f]{32}$/),
  observationId: z.string().regex(/^[\da-f]{16}$/),
  contentLength: z.int().max(MAX_FILE_BYTES),
  sha256Hash: z.base64().length(44),
});

const Grant = z.object({
  project: z.coerce
    .number()
    .int()
    .min(1)
    .max(2 ** 31 - 1),
  trace: z.string(),
  span: z.string(),
  media: z.string(),
  expires: z.coerce.number(),
});
type Grant = z.infer<typeof Grant>;

const sign = ({ secret }: Project, { trace, span, media, expires }: Grant): string =>
  keyedHash(secret, 'upload', JSON.stringify([trace, span, media, expires]));

/** The SDK derives the same id, and has already written it into the span. */
const mediaIdOf = (digest: Buffer): string => digest.toString('base64url').slice(0, 22);

export interface MediaOptions {
  db: Database;
  traces: TraceWriter;
  publicUrl: string | undefined;
}

export const mediaRoutes: FastifyPluginAsyncZod<MediaOptions> = async (app, { db, traces, publicUrl }) => {
  const config = { permission: 'ingest' } as const;

  app.post(
    '/api/public/media',
    { config, schema: { body: NewUpload } },
    ({ principal: { project }, body, protocol, host }) => {
      const media = mediaIdOf(Buffer.from(body.sha256Hash, 'base64'));
      const grant = {
        project: project.id,
        trace: body.traceId,
        span: body.observationId,
        media,
        expires: Date.now() + LINK_SECONDS * 1000,
      };
      const query = new URLSearchParams(
        Object.entries({ ...grant, signature: sign(project, grant) }).map(([name, value]): [string, string] => [
          name,
          String(value),
        ]),
      );
      return {
        mediaId: media,
        uploadUrl: `${publicUrl ?? `${protocol}://${host}`}/api/public/uploads?${query}`,
      };
    },
  );

  // The SDK reports how its upload went, which we know.
  app.patch('/api/public/media/:mediaId', { config }, (_request, reply) => reply.code(204).send());

  async function checkGrant(query: unknown): Promise<Grant & { owner: Project }> {
    const grant = Grant.extend({ signature: z.string() }).safeParse(query).data;
    const owner = grant && grant.expires > Date.now() && (await findProject(db, grant.project));
    // Comparing digests tells nothing by its timing.
    if (owner && sha256(sign(owner, grant)) === sha256(grant.signature)) return { ...grant, owner };
    throw new AppError('unauthenticated', 'This upload address is not valid, or has expired.');
  }

  await app.register(async (uploads) => {
    uploads.removeAllContentTypeParsers();
    uploads.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
    uploads.put<{ Body: Buffer | undefined }>(
      '/api/public/uploads',
      // The address is checked before the body is read.
      {
        config: { permission: 'public' },
        bodyLimit: MAX_FILE_BYTES,
        onRequest: async ({ query }) => void (await checkGrant(query)),
      },
      async ({ query, body = Buffer.alloc(0) }) => {
        const { owner, trace, span, media } = await checkGrant(query);
        if (mediaIdOf(createHash('sha256').update(body).digest()) !== media)
          throw new AppError('invalid_input', 'The file is not the one that this address was given out for.');
        const content = { media: { id: media, base64: body.toString('base64') } };
        await traces.write(
          owner,
          [{ traceId: trace, spanId: span, id: media, timestamp: arrivalTime(), content }],
          body.length,
        );
        return {};
      },
    );
  });
};
