import { z } from 'zod';
import { AppError } from './errors.ts';
import { ExactNumber, isJsonObject, type Json, type JsonObject, nestsDeeperThan } from './json.ts';
import { toUtc } from './time.ts';

/** Memory and time go by the count of values, and a body within its size limit could hold thirty million. */
export const MAX_BODY_VALUES = 4_000_000;
export const tooManyValues = (what = 'The body'): AppError =>
  new AppError(
    'too_large',
    `${what} holds more than ${MAX_BODY_VALUES.toLocaleString('en')} values, which is the limit. Split it up.`,
  );

export const MAX_NESTING = 100;
const shallow = (value: unknown): boolean => !nestsDeeperThan(value, MAX_NESTING);
const TOO_DEEP = `nests deeper than ${MAX_NESTING} levels`;

export const AnyJson = z.custom<Json>((value) => value !== undefined, 'is required').refine(shallow, TOO_DEEP);
export const AnyObject = z.custom<JsonObject>(isJsonObject, 'must be an object').refine(shallow, TOO_DEEP);

/** Some languages print more digits than a double has. For a measurement, rounding them loses nothing. */
export const rounded = (value: unknown): unknown => (value instanceof ExactNumber ? Number(value.digits) : value);

/** Text that is filtered on, and so must fit into an index entry. */
export const Label = z.string().min(1).max(256);
/** Many apps number their users and sessions. */
export const ForeignId = z.preprocess(
  (id) => (typeof id === 'number' || id instanceof ExactNumber ? String(id) : id),
  Label,
);
/** Text that names something in a URL, where clients resolve "." and ".." away. */
const segment = (max: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(max)
    .refine((text) => text !== '.' && text !== '..', 'cannot be "." or ".."');
export const Name = segment(200);
export const TraceId = segment(128);
export const Tags = z.array(Label).max(100);

export const Timestamp = z.iso
  .datetime({ offset: true, error: 'must be an ISO 8601 time with a zone, such as 2027-01-02T09:30:00Z' })
  .refine((time) => !(Date.parse(time) < 0 || time >= '2200'), 'must lie between 1970 and 2200')
  .overwrite((time) => (Date.parse(time) >= 0 ? toUtc(time) : time));

/** A yes or no in a query string. */
export const Flag = z.enum(['true', 'false']);
export const NameParams = z.object({ name: Name });
export const IdParams = z.object({ id: z.guid('is not an id that this server gave out') });
export const Interval = z.tuple([z.number(), z.number()]);
export const Percentiles = z.object({ p50: z.number().nullable(), p95: z.number().nullable() });

/** The reply to a batch, sent after its commit. */
export const BatchReply = z.object({
  accepted: z.int(),
  rejected: z.array(z.object({ index: z.int(), message: z.string() })),
});
export type BatchReply = z.infer<typeof BatchReply>;

export function describeIssues(error: z.ZodError): string {
  const shown = error.issues.slice(0, 5).map(({ path, message }) => {
    const reason = message.replace(/^Invalid input: expected .*, received undefined$/, 'is required');
    return path.length ? `${z.core.toDotPath(path)}: ${reason}` : reason;
  });
  const more = error.issues.length - shown.length;
  return shown.join('; ') + (more ? `; and ${more} more` : '');
}
