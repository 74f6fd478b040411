import type { TargetSpec } from './schemas.ts';

export function describeTarget(spec: TargetSpec): string {
  if (spec.kind === 'prompt') return `${spec.prompt} ${spec.version}`;
  if (spec.kind === 'draft') return spec.prompt ? `the draft of ${spec.prompt}` : 'the draft';
  if (spec.kind === 'process' && spec.name) return spec.name;
  const name = spec.kind === 'endpoint' ? `the endpoint ${spec.endpoint}` : 'the app';
  return spec.commit ? `${name} at ${spec.commit.replace(/^([\da-f]{7})[\da-f]{33,}$/, '$1')}` : name;
}
