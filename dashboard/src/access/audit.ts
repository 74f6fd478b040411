import { stringifyJson } from '../lib/json.ts';
import type { AuditEntry } from './api.ts';

/** Each topic lists the subjects of its actions: the `key` of `key.revoked`. */
export const TOPICS: Record<string, { label: string; subject?: string }> = {
  '': { label: 'Everything' },
  seal: { label: 'Sealed cases and releases', subject: 'sealed-cases,release-check,baseline' },
  erasure: { label: 'Erasure', subject: 'traces,user,labels' },
  keys: { label: 'Keys', subject: 'key' },
  people: { label: 'Members and sign-ins', subject: 'member,invitation,password,signed-in' },
  settings: { label: 'Settings', subject: 'project,settings,provider,endpoint,webhook,monitor,schedule' },
};

const WORDING: Record<string, string> = {
  'sealed-cases.unsealed': 'Cases unsealed',
  'sealed-cases.retired': 'Sealed cases retired',
  'password.reset-issued': 'Password reset link made',
};

/** `webhook.secret-replaced` reads "Webhook secret replaced". */
export function titleOf(action: string): string {
  return WORDING[action] ?? action.replace(/[.-]/g, ' ').replace(/^./, (first) => first.toUpperCase());
}

export function detailsOf({ details }: AuditEntry): { label: string; value: string }[] {
  return Object.entries(details).map(([name, value]) => ({
    label: name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`),
    value: typeof value === 'string' ? value : stringifyJson(value),
  }));
}
