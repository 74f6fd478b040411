import { z } from 'zod';
import { AnyObject, Name } from '../lib/schemas.ts';

export const Scope = z.enum(['feedback', 'ingest', 'developer', 'release', 'admin']);
export type Scope = z.infer<typeof Scope>;

export const Role = z.enum(['viewer', 'reviewer', 'admin']);
export type Role = z.infer<typeof Role>;

export const Permission = z.enum(['feedback', 'ingest', 'read', 'edit', 'release', 'admin']);
export type Permission = z.infer<typeof Permission>;

export const NewKey = z.strictObject({ name: Name, scope: Scope });
export type NewKey = z.infer<typeof NewKey>;

export const KeyInfo = z.object({
  id: z.uuid(),
  name: z.string(),
  scope: Scope,
  /** The first characters of the key, to tell keys apart. */
  prefix: z.string(),
  createdAt: z.string(),
  revokedAt: z.string().nullable(),
});
export type KeyInfo = z.infer<typeof KeyInfo>;

export const CreatedKey = KeyInfo.extend({ key: z.string() });
export type CreatedKey = z.infer<typeof CreatedKey>;

export const NewProject = z.strictObject({ name: Name });
export const CreatedProject = z.object({ id: z.int(), name: z.string(), adminKey: z.string() });

export const Member = z.object({ userId: z.uuid(), name: z.string(), role: Role });
export type Member = z.infer<typeof Member>;

export const SignIn = z.union([z.strictObject({ token: z.string() }), z.strictObject({ key: z.string() })], {
  error: 'Send {token} from a sign-in link, or {key}',
});
export type SignIn = z.infer<typeof SignIn>;

export const Session = z.object({
  name: z.string(),
  projects: z.array(z.object({ id: z.int(), name: z.string(), permissions: z.array(Permission).readonly() })),
});
export type Session = z.infer<typeof Session>;

export const AuditEntry = z.object({
  id: z.int(),
  at: z.string(),
  actor: z.string(),
  action: z.string(),
  details: AnyObject,
});
export type AuditEntry = z.infer<typeof AuditEntry>;
