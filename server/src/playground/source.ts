import type { Project } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { LATEST, resolvePromptVersion } from '../prompts/queries.ts';
import { getRunOfKinds } from '../runs/queries.ts';
import { openCase, promptOfTarget } from './case-source.ts';
import type { PlaygroundSource, SourceQuery } from './schemas.ts';
import { openTrace } from './trace-source.ts';

const BLANK: PlaygroundSource = {
  ...{ prompt: null, input: {}, variables: null, original: null },
  ...{ calls: [], spanId: null, expect: null, defaults: null },
};

/** What the playground starts from. A prompt that the query names comes before the one that a trace or a case suggests. */
export async function openSource(db: Database, project: Project, query: SourceQuery): Promise<PlaygroundSource> {
  const run = query.run ? await getRunOfKinds(db, project.id, ['dev', 'release'], query.run) : undefined;
  const named = query.prompt
    ? await resolvePromptVersion(db, project.id, query.prompt, query.version ?? LATEST)
    : run && (await promptOfTarget(db, project.id, run.target));

  const opened = query.trace
    ? await openTrace(db, project, query.trace, query.span)
    : query.dataset && query.case
      ? await openCase(db, project.id, query.dataset, query.case, run)
      : {};
  return { ...BLANK, ...opened, ...(named && { prompt: named }) };
}
