import type {
  Acceptance,
  AuditEntry,
  CreatedProject,
  Invitation,
  InvitationPreview,
  IssuedInvitation,
  IssuedLink,
  Member,
  NewInvitation,
  PasswordChange,
  PasswordReset,
  ProjectInfo,
  Role,
  Session,
  SignIn,
  SignInMethods,
} from '../../../server/src/access/schemas.ts';
import { request } from '../api/client.ts';
import { paged, type Paged } from '../api/query-options.ts';
import { session } from '../app/session.svelte.ts';
import { type Params, path } from '../lib/url.ts';

export type { AuditEntry, CreatedProject, InvitationPreview, IssuedLink, Member, Role };

export const accessQueries = {
  members: (): Paged<Member> => paged('/members'),
  invitations: (): Paged<Invitation> => paged('/invitations'),
  auditLog: (filters: Params): Paged<AuditEntry> => paged('/audit-log', filters),
};

/** The session holds the names of the projects, and the user's rights in each. */
export async function refreshSession(): Promise<void> {
  session.current = await request<Session | null>('GET', '/session');
}

export const accessCommands = {
  readSignInMethods: (): Promise<SignInMethods> => request('GET', '/sign-in-methods'),
  signIn: (body: SignIn): Promise<Session> => request('POST', '/session', { body }),
  previewInvitation: (token: string): Promise<InvitationPreview> =>
    request('POST', '/invitation-preview', { body: { token } }),
  join: (body: Acceptance): Promise<Session> => request('POST', '/join', { body }),
  resetPassword: (body: PasswordReset): Promise<Session> => request('POST', '/password-reset', { body }),
  changePassword: (body: PasswordChange): Promise<Session> => request('PUT', '/password', { body }),

  createProject: (name: string): Promise<CreatedProject> => request('POST', '/projects', { body: { name } }),
  renameProject: (projectId: number, name: string): Promise<ProjectInfo> =>
    request('PATCH', '/project', { body: { name }, projectId }),

  invite: (body: NewInvitation): Promise<IssuedInvitation> => request('POST', '/invitations', { body }),
  withdrawInvitation: (id: string): Promise<null> => request('DELETE', path`/invitations/${id}`),
  changeRole: (userId: string, role: Role): Promise<Member> =>
    request('PATCH', path`/members/${userId}`, { body: { role } }),
  removeMember: (userId: string): Promise<null> => request('DELETE', path`/members/${userId}`),
  issueReset: (userId: string): Promise<IssuedLink> => request('POST', path`/members/${userId}/reset-link`),
};
