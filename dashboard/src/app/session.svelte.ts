import type { Permission, Session } from '../api/types.ts';
import { router } from './router.svelte.ts';

export type Project = Session['projects'][number];

class SessionState {
  /** Undefined until the server has answered, and null when signed out. */
  current: Session | null | undefined = $state.raw();
  /** The server ended the last sign-in, and the user did not ask for that. */
  hasExpired: boolean = $state(false);
  readonly project: Project | undefined = $derived(
    this.current?.projects.find(({ id }) => id === router.place.projectId),
  );
  readonly projectId: number = $derived(this.project?.id ?? 0);

  can(permission: Permission): boolean {
    return this.project?.permissions.includes(permission) ?? false;
  }
}

export const session = new SessionState();
