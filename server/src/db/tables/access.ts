import type { Generated } from 'kysely';
import type { Role, Scope } from '../../access/schemas.ts';
import type { Json, JsonObject } from '../../lib/json.ts';
import type { ProjectSettings } from '../../settings/schemas.ts';
import type { JsonColumn, OptionalJsonColumn } from './columns.ts';

interface Link {
  tokenHash: string;
  issuedBy: string;
  expiresAt: string;
}

export interface AccessTables {
  projects: {
    id: Generated<number>;
    name: string;
    isDefault: Generated<boolean>;
    secret: Buffer;
    settings: JsonColumn<ProjectSettings>;
    createdAt: Generated<string>;
  };
  chores: {
    projectId: number;
    kind: 'retention' | 'repricing' | 'alerts';
    dueAt: string;
    progress: OptionalJsonColumn<Json>;
  };
  users: {
    id: Generated<string>;
    name: string;
    email: string | null;
    passwordHash: string | null;
    oidcIssuer: string | null;
    oidcSubject: string | null;
    isOwner: Generated<boolean>;
    createdAt: Generated<string>;
  };
  members: { projectId: number; userId: string; role: Role };
  apiKeys: {
    id: Generated<string>;
    projectId: number;
    name: string;
    scope: Scope;
    prefix: string;
    keyHash: string;
    createdBy: string;
    createdAt: Generated<string>;
    revokedAt: string | null;
  };
  signInLinks: { tokenHash: string; userId: string; expiresAt: string };
  invitations: { id: Generated<string>; projectId: number; email: string; role: Role } & Link;
  passwordResets: { userId: string; projectIds: number[] } & Link;
  allowances: { digest: string; used: number; expiresAt: string };
  sessions: { tokenHash: string; userId: string | null; keyHash: string | null; expiresAt: string };
  auditLog: {
    projectId: number;
    id: Generated<number>;
    at: Generated<string>;
    actor: string;
    action: string;
    details: JsonColumn<JsonObject>;
  };
}
