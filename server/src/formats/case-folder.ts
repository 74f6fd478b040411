import { sha256 } from '../lib/hashes.ts';
import { stringifyJson } from '../lib/json.ts';
import type { NamedBytes } from './zip.ts';

const PLAIN = /^[a-z\d][a-z\d_-]{0,79}$/;
const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|com\d|lpt\d)$/;

/** Safe on every file system, and different for ids that differ only in letter case. The id itself is inside the file. */
function caseFileName(id: string): string {
  if (PLAIN.test(id) && !RESERVED_ON_WINDOWS.test(id)) return `${id}.json`;
  const readable = id
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 60);
  return `${readable || 'case'}+${sha256(id).slice(0, 16)}.json`;
}

export const caseFile = (item: { id: string }): NamedBytes => ({
  name: caseFileName(item.id),
  bytes: Buffer.from(`${stringifyJson(item, 2)}\n`),
});
