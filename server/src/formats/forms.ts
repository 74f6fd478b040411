/** The forms that a set of records takes. A `folder` has one JSON file for each, and travels as a zip. */
export const FORMS = ['csv', 'jsonl', 'json', 'yaml', 'folder'] as const;
export type Form = (typeof FORMS)[number];

export const MAX_FILE_BYTES = 64 * 2 ** 20;

const BY_ENDING = new Map<string, Form>([
  ['csv', 'csv'],
  ['tsv', 'csv'],
  ['jsonl', 'jsonl'],
  ['ndjson', 'jsonl'],
  ['json', 'json'],
  ['yaml', 'yaml'],
  ['yml', 'yaml'],
  ['zip', 'folder'],
]);

export const formOfName = (name: string): Form | undefined => BY_ENDING.get(name.replace(/^[^]*\./, '').toLowerCase());

/** Not what a system, an editor or git leaves in a folder. */
export const isVisible = (path: string): boolean => !/(?:^|[\\/])(?:\.[^.\\/]|__MACOSX[\\/])|[\\/]$/.test(path);
