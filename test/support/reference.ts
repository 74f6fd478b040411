import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './process.ts';

/** Public data that is not ours to ship. Tests that replay it are skipped without it. */
const FOLDER = process.env.TEST_REFERENCE_DATA ?? join(ROOT, '../shared/data/reference');

export const lacksReferenceData = !existsSync(FOLDER);

export const readReference = (file) =>
  readFileSync(join(FOLDER, file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** evaling's examples, each with an `expected.json` that records what evaling 0.2.4 made of it. */
export const EVALING_EXAMPLES = join(FOLDER, '../eval-files/evaling');
