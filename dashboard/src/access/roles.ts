import type { Permission } from '../api/types.ts';
import type { Role } from './api.ts';

export const ROLES: Record<Role, string> = {
  viewer: 'A viewer reads traces, datasets and results, and changes nothing.',
  reviewer: 'A reviewer works through the queue, edits datasets and prompts, and starts dev runs.',
  admin: 'An admin does everything, including members, keys, settings and erasure.',
};

export const ROLE_NAMES = Object.keys(ROLES) as Role[];

export function roleWith(permissions: readonly Permission[]): Role {
  if (permissions.includes('admin')) return 'admin';
  return permissions.includes('edit') ? 'reviewer' : 'viewer';
}
