import type { Database } from '../db/tables.ts';
import type { TargetSpec } from '../runs/schemas.ts';

export function subjectsOfRun(dataset: string, target: TargetSpec): string[] {
  return [`dataset:${dataset}`, ...(target.kind === 'prompt' ? [`prompt:${target.prompt}`] : [])];
}

/**
 * A trace names its prompt's version, but not its prompt. That is the one named like the feature, as the SDK does by
 * default, or else the only one that has such a version.
 */
export async function subjectsOfTraffic(
  db: Database,
  projectId: number,
  feature: string,
  version: string | null,
): Promise<string[]> {
  const prompts = await db
    .selectFrom('promptVersions')
    .select('name')
    .distinct()
    .where('projectId', '=', projectId)
    .where((eb) => eb.or([eb('name', '=', feature), eb('version', '=', version ?? '')]))
    .execute();
  const named = prompts.filter(({ name }) => name === feature || prompts.length === 1);
  return [`feature:${feature}`, ...named.map(({ name }) => `prompt:${name}`)];
}
