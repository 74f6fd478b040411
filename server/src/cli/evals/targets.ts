import type { Target } from '@goldtrace/sdk';
import { commandGenerator, loadModule } from '../../client/own-code.ts';
import { AppError } from '../../lib/errors.ts';

export type TargetFlags = Partial<
  Record<'prompt' | 'version' | 'endpoint' | 'module' | 'command' | 'commit' | 'fingerprint', string | undefined>
>;

/** How this side's flags are spelled: that of its version, and what comes before the others' names. */
export interface Spelling {
  version: string;
  prefix: string;
}

export function usageError(message: string): never {
  throw new AppError('invalid_input', message);
}

export async function readTarget(flags: TargetFlags, { version: versionFlag, prefix }: Spelling): Promise<Target> {
  const { prompt, version, endpoint, module, command, commit, fingerprint } = flags;
  if ([version, endpoint, module, command].filter(Boolean).length !== 1)
    usageError(`Give one of ${versionFlag} (with --prompt), ${prefix}endpoint, ${prefix}module and ${prefix}command.`);
  if (version) {
    if (commit ?? fingerprint)
      usageError(`${prefix}commit and ${prefix}fingerprint name code, and not a prompt version.`);
    return { prompt: prompt ?? usageError(`${versionFlag} names a version, so --prompt is required.`), version };
  }
  if (endpoint) return { endpoint, commit, fingerprint };
  const own = module ? await loadModule(module) : { generate: commandGenerator(command ?? ''), fingerprint };
  return { generate: own.generate, commit, fingerprint: fingerprint ?? own.fingerprint };
}
