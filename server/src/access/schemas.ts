import { z } from 'zod';
import { PageQuery } from '../lib/paging.ts';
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
  createdBy: z.string(),
  createdAt: z.string(),
  revokedAt: z.string().nullable(),
});
export type KeyInfo = z.infer<typeof KeyInfo>;

export const CreatedKey = KeyInfo.extend({ key: z.string() });
export type CreatedKey = z.infer<typeof CreatedKey>;

export const ProjectName = z.strictObject({ name: Name });
export const ProjectInfo = z.object({ id: z.int(), name: z.string() });
export type ProjectInfo = z.infer<typeof ProjectInfo>;

export const CreatedProject = ProjectInfo.extend({
  adminKey: z.string().nullable().describe('Shown once. Null for a person, who is an admin of the project already.'),
});
export type CreatedProject = z.infer<typeof CreatedProject>;

export const Email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@<>]+@[^\s@<>]+$/, 'must be an email address');
const Password = z.string().max(256);
const NewPassword = Password.min(10, 'must have at least 10 characters');

export const Member = z.object({
  userId: z.uuid(),
  name: z.string(),
  email: z.string().nullable(),
  role: Role,
  isOwner: z.boolean(),
});
export type Member = z.infer<typeof Member>;

export const RoleChange = z.strictObject({ role: Role });

export const NewInvitation = z.strictObject({ email: Email, role: Role });
export type NewInvitation = z.infer<typeof NewInvitation>;

export const Invitation = z.object({
  id: z.uuid(),
  email: z.string(),
  role: Role,
  issuedBy: z.string(),
  expiresAt: z.string(),
});
export type Invitation = z.infer<typeof Invitation>;

/** Shown once. `path` follows the dashboard's address. */
export const IssuedLink = z.object({ token: z.string(), path: z.string(), expiresAt: z.string() });
export type IssuedLink = z.infer<typeof IssuedLink>;
export const IssuedInvitation = Invitation.extend(IssuedLink.shape);
export type IssuedInvitation = z.infer<typeof IssuedInvitation>;

export const LinkToken = z.strictObject({ token: z.string() });

export const InvitationPreview = z.object({ projectId: z.int(), project: z.string(), email: z.string(), role: Role });
export type InvitationPreview = z.infer<typeof InvitationPreview>;

/** Someone who has an account gives its password, and keeps their name. */
export const Acceptance = LinkToken.extend({ name: z.string().trim().min(1).max(100), password: NewPassword });
export type Acceptance = z.infer<typeof Acceptance>;

export const PasswordReset = LinkToken.extend({ password: NewPassword });
export type PasswordReset = z.infer<typeof PasswordReset>;

export const PasswordChange = z.strictObject({ currentPassword: Password, password: NewPassword });
export type PasswordChange = z.infer<typeof PasswordChange>;

export const SignIn = z.union(
  [
    LinkToken,
    z.strictObject({ key: z.string() }),
    z.strictObject({ email: z.string().trim().toLowerCase(), password: z.string() }),
  ],
  { error: 'Send {email, password}, {token} from a sign-in link, or {key}' },
);
export type SignIn = z.infer<typeof SignIn>;

export const Session = z.object({
  name: z.string(),
  /** Null for the owner and for a key. */
  email: z.string().nullable(),
  hasPassword: z.boolean(),
  projects: z.array(ProjectInfo.extend({ permissions: z.array(Permission).readonly() })),
});
export type Session = z.infer<typeof Session>;

export const SignInMethods = z.object({
  oidc: z.string().nullable().describe("The OpenID provider's name, if one is set up"),
});
export type SignInMethods = z.infer<typeof SignInMethods>;

/** Why the provider's sign-in opened no session. The dashboard has the words, so that a link cannot put others there. */
export type OidcRefusal = 'failed' | 'denied' | 'expired' | 'unverified' | 'not-invited' | 'address-taken';

export const AuditQuery = PageQuery.extend({
  subject: z.string().optional().describe('The parts of actions before the dot, with commas between: key,member'),
  actor: z.string().optional(),
});
export type AuditQuery = z.infer<typeof AuditQuery>;

export const AuditEntry = z.object({
  id: z.int(),
  at: z.string(),
  actor: z.string(),
  action: z.string(),
  details: AnyObject,
});
export type AuditEntry = z.infer<typeof AuditEntry>;
