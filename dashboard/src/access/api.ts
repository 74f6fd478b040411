import type {
  Acceptance,
  Invitation,
  InvitationPreview,
  IssuedInvitation,
  IssuedLink,
  Member,
  NewInvitation,
  PasswordChange,
  PasswordReset,
  Role,
  Session,
  SignIn,
} from '../../../server/src/access/schemas.ts';
import { request } from '../api/client.ts';
import { paged, type Paged } from '../api/query-options.ts';
import { path } from '../lib/url.ts';

export type { InvitationPreview, IssuedLink, Member, Role };

export const accessQueries = {
  members: (): Paged<Member> => paged('/members'),
  invitations: (): Paged<Invitation> => paged('/invitations'),
};

export const accessCommands = {
  signIn: (body: SignIn): Promise<Session> => request('POST', '/session', { body }),
  previewInvitation: (token: string): Promise<InvitationPreview> =>
    request('POST', '/invitation-preview', { body: { token } }),
  join: (body: Acceptance): Promise<Session> => request('POST', '/join', { body }),
  resetPassword: (body: PasswordReset): Promise<Session> => request('POST', '/password-reset', { body }),
  changePassword: (body: PasswordChange): Promise<Session> => request('PUT', '/password', { body }),

  invite: (body: NewInvitation): Promise<IssuedInvitation> => request('POST', '/invitations', { body }),
  withdrawInvitation: (id: string): Promise<null> => request('DELETE', path`/invitations/${id}`),
  changeRole: (userId: string, role: Role): Promise<Member> =>
    request('PATCH', path`/members/${userId}`, { body: { role } }),
  removeMember: (userId: string): Promise<null> => request('DELETE', path`/members/${userId}`),
  issueReset: (userId: string): Promise<IssuedLink> => request('POST', path`/members/${userId}/reset-link`),
};
