import { caseMaker } from '../../formats/evals/case.ts';
import { readCaseFile, readCaseFolder } from '../../formats/evals/case-files.ts';
import type { Suite, SuiteCase } from '../../formats/evals/suite.ts';
import { AppError } from '../../lib/errors.ts';
import type { Bridges } from '../bridges/index.ts';
import { namesUsedBy } from './render.ts';

/** A suite's cases, read one at a time. */
export interface CaseSet {
  read(): AsyncIterable<SuiteCase> | Iterable<SuiteCase>;
  /** Set for a source, which can be read only once and may give other cases the next time. */
  live?: { total: number | null; limit: number | null; pageSize: number };
  close?(): Promise<void>;
}

export async function openCases(
  suite: Suite,
  bridges: Bridges,
  warnings: Set<string>,
  env: NodeJS.ProcessEnv,
): Promise<CaseSet> {
  const { cases: origin, directory } = suite;
  if ('list' in origin) return { read: () => origin.list };
  if ('folder' in origin) return { read: () => readCaseFolder(origin.folder) };
  if ('dataset' in origin) {
    const list = await (await import('./server-cases.ts')).fetchDevCases(origin.dataset, directory, env);
    if (!suite.privacy.no_look)
      warnings.add("The stored run and the cache hold the server's cases. Erasure there does not reach these copies.");
    return { read: () => list };
  }
  if ('file' in origin) {
    const names = new Set(suite.variants.flatMap(({ messages }) => namesUsedBy(messages)));
    for (const { rubric } of Object.values(suite.judges))
      for (const [, name = ''] of JSON.stringify(rubric).matchAll(/\bvars\W+(\w+)/g)) names.add(name);
    return { read: () => readCaseFile(origin.file, { names, warnings }) };
  }

  // What a source raises may quote a row.
  const withheld = (error: unknown): never => {
    if (!suite.privacy.no_look) throw error;
    throw new AppError('invalid_input', `The case source ${origin.source} failed. The details are withheld (no-look).`);
  };
  const limit = origin.limit ?? null;
  const source = await bridges.openSource({ ...origin, limit }, directory);
  return {
    live: { total: await source.count().catch(withheld), limit, pageSize: origin.page_size },
    close: () => source.close().catch(withheld),
    async *read() {
      const make = caseMaker({ directory });
      // A source's ids may repeat, as a customer's address does, and each result needs a key of its own.
      const uses = new Map<string, number>();
      let count = 0;
      try {
        for await (const fields of source.cases()) {
          count++;
          const use = (uses.get(fields.id) ?? 0) + 1;
          uses.set(fields.id, use);
          const id = use > 1 ? `${fields.id} (${use})` : fields.id;
          yield make({ ...fields, id }, () => `${origin.source}, case ${count}`);
        }
      } catch (error) {
        withheld(error);
      }
    },
  };
}
