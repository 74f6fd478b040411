import type { FastifyInstance } from 'fastify';
import type { z } from 'zod';
import { AppError } from '../lib/errors.ts';
import { type Json, mapJson, storableText, stringifyJson } from '../lib/json.ts';
import { describeIssues } from '../lib/schemas.ts';

export function useZodSchemas(app: FastifyInstance): void {
  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => (data: Json) => {
    // A body was made storable when it was parsed. Text from the URL must change in the same way to find it.
    const parsed = schema.safeParse(httpPart === 'body' ? (data ?? undefined) : mapJson(data, storableText));
    return parsed.success
      ? { value: parsed.data }
      : { error: new AppError('invalid_input', describeIssues(parsed.error)) };
  });
  // Parsing drops the fields that a reply does not declare, so a query's spare columns never leave.
  app.setSerializerCompiler<z.ZodType>(
    ({ schema }) =>
      (data) =>
        stringifyJson(schema.parse(data)),
  );
}
