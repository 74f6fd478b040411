import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleX from '@lucide/svelte/icons/circle-x';
import Clock from '@lucide/svelte/icons/clock';
import type { Look } from '../../ui/types.ts';
import { KINDS } from '../kinds.ts';
import { describeSubject } from '../subjects.ts';
import type { Delivery, Webhook } from './api.ts';

export const FORMATS: Record<Webhook['format'], string> = { json: 'JSON', slack: 'Slack' };

export const DELIVERY_LOOKS: Record<Delivery['state'], Look> = {
  pending: { label: 'Waiting', tone: 'warning', icon: Clock },
  delivered: { label: 'Delivered', tone: 'success', icon: CircleCheck },
  failed: { label: 'Failed', tone: 'danger', icon: CircleX },
};

export function describeFilter({ kinds, subjects }: Webhook): string {
  const what = kinds.map((kind) => KINDS[kind].look.label).join(', ') || 'Every alert';
  return subjects.length ? `${what} · ${subjects.map((subject) => describeSubject(subject).label).join(', ')}` : what;
}
