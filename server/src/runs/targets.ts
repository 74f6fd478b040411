import type { Connections } from '../connections/connections.ts';
import type { Database } from '../db/tables.ts';
import type { Prompt } from '../engine/schemas.ts';
import { AppError } from '../lib/errors.ts';
import { sha256 } from '../lib/hashes.ts';
import { canonicalJson } from '../lib/json.ts';
import { refuseFaults, resolvePromptVersion } from '../prompts/queries.ts';
import type { NamedTarget, TargetSpec } from './schemas.ts';

export interface ResolvedTarget {
  /** With a version in place of a label. */
  spec: TargetSpec;
  /** Equal for targets that must answer alike. */
  key: string;
  prompt?: Prompt;
}

export function namedTarget({ target, prompt, version }: NamedTarget): TargetSpec {
  if (target && !prompt && !version) return target;
  if (!target && prompt && version) return { kind: 'prompt', prompt, version };
  throw new AppError('invalid_input', 'Give either prompt and version, or a target.');
}

/** What makes two targets the same release. The user's code is that whichever way it is reached. */
export function identityOf(spec: TargetSpec): (string | null)[] {
  if (spec.kind === 'draft') return ['draft', canonicalJson(spec.draft)];
  return spec.kind === 'prompt' ? ['prompt', spec.prompt, spec.version] : ['code', spec.commit, spec.fingerprint];
}

/** Call it outside a transaction. It throws for anything that does not exist. */
export async function resolveTarget(
  { db, connections }: { db: Database; connections: Connections },
  projectId: number,
  spec: TargetSpec,
): Promise<ResolvedTarget> {
  async function keyed({ messages, provider, model, params }: Prompt): Promise<Omit<ResolvedTarget, 'spec'>> {
    const { baseUrl = null } = (await connections.describeProvider(projectId, provider)) ?? {};
    const prompt = { messages, provider, model, params };
    return { key: sha256(canonicalJson([prompt, baseUrl])), prompt };
  }
  if (spec.kind === 'draft') {
    refuseFaults(spec.draft);
    return { spec, ...(await keyed(spec.draft)) };
  }
  if (spec.kind === 'prompt') {
    const stored = await resolvePromptVersion(db, projectId, spec.prompt, spec.version);
    return { spec: { ...spec, version: stored.version }, ...(await keyed(stored)) };
  }
  if (spec.kind === 'endpoint') await connections.describeEndpoint(projectId, spec.endpoint);
  return { spec, key: sha256(canonicalJson(identityOf(spec))) };
}
