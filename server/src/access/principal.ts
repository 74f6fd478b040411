import type { ProjectSettings } from '../settings/schemas.ts';
import { type Permission, Role, Scope } from './schemas.ts';

export interface Project {
  id: number;
  name: string;
  secret: Buffer;
  settings: ProjectSettings;
}

export const PROJECT_COLUMNS = ['projects.id', 'projects.name', 'projects.secret', 'projects.settings'] as const;

export interface User {
  id: string;
  name: string;
  email: string | null;
  isOwner: boolean;
  hasPassword: boolean;
}

// Names repeat, so each form ends in something that is unique and that a name cannot imitate.
export const actorOfUser = ({ name, email }: Pick<User, 'name' | 'email'>): string =>
  email ? `${name} <${email}>` : name;
export const actorOfKey = ({ name, prefix }: { name: string; prefix: string }): string => `key ${name} (${prefix})`;

/** Who makes a request, and for which project. */
export interface Principal {
  project: Project;
  /** How history and the audit log name them. No two people or keys share it. */
  actor: string;
  /** Absent for a key. */
  user?: User;
  permissions: readonly Permission[];
}

export const SCOPE_PERMISSIONS: Record<Scope, readonly Permission[]> = {
  feedback: ['feedback'],
  ingest: ['feedback', 'ingest'],
  developer: ['feedback', 'ingest', 'read', 'edit'],
  release: ['feedback', 'ingest', 'read', 'edit', 'release'],
  admin: ['feedback', 'ingest', 'read', 'edit', 'release', 'admin'],
};

export const ROLE_PERMISSIONS: Record<Role, readonly Permission[]> = {
  viewer: ['read'],
  reviewer: SCOPE_PERMISSIONS.developer,
  admin: SCOPE_PERMISSIONS.admin,
};

export const allows = (held: readonly Permission[], sufficient: Permission[]): boolean =>
  sufficient.some((one) => held.includes(one));

/** From the least to the greatest. */
export const scopesWith = (sufficient: Permission[]): Scope[] =>
  Scope.options.filter((scope) => allows(SCOPE_PERMISSIONS[scope], sufficient));
export const rolesWith = (sufficient: Permission[]): Role[] =>
  Role.options.filter((role) => allows(ROLE_PERMISSIONS[role], sufficient));
