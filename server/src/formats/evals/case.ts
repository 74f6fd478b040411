import { isAbsolute } from 'node:path';
import { liesInside, realPath } from './media.ts';
import { faultAt, placeOf } from './problems.ts';
import type { InlineCase } from './schema.ts';
import type { SuiteCase } from './suite.ts';

interface Home {
  /** Of the file that declares the cases. */
  directory: string;
  /** By an absolute path. A dataset may come from anyone, so only the config itself may. */
  mayReachOutside?: boolean;
}

/** Completes the cases of one set, in their order. No error quotes a case, which may be private. */
export function caseMaker({
  directory,
  mayReachOutside,
}: Home): (fields: InlineCase, where: () => string) => SuiteCase {
  const ids = new Set<string>();

  return ({ id: given, vars = {}, files = {}, expected = null, human_label = null, ...ours }, where) => {
    const id = given || `case-${ids.size + 1}`;
    if (ids.has(id)) throw faultAt(where(), 'This is a duplicate case id: an earlier case has it too.');
    ids.add(id);
    const attachments = Object.entries(files).map(([name, path]) => {
      const real = realPath(directory, path);
      if ((mayReachOutside && isAbsolute(path)) || liesInside(directory, real)) return [name, real] as const;
      const advice = 'Move it inside, or give its absolute path in an inline case.';
      throw faultAt(
        where(),
        `The attachment "${name}" lies outside ${placeOf(directory)}, and would be sent to a model. ${advice}`,
      );
    });
    return { id, vars, files: Object.fromEntries(attachments), expected, human_label, ...ours };
  };
}
