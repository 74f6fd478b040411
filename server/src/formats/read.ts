import { AppError } from '../lib/errors.ts';
import { holdsMoreValuesThan, parseJson, storableText } from '../lib/json.ts';
import { MAX_BODY_VALUES, tooManyValues } from '../lib/schemas.ts';
import { plural } from '../lib/text.ts';
import { type Form, formOfName, isVisible, MAX_FILE_BYTES } from './forms.ts';
import { describeJsonFault, readJson, readJsonLines } from './json.ts';
import { type ReadOptions, Records } from './records.ts';
import { readTable } from './table.ts';
import { readYaml } from './yaml.ts';
import { type NamedBytes, unzip } from './zip.ts';

/** YAML takes some thirty times the time and memory that JSON does. */
const MAX_YAML_BYTES = 4 * 2 ** 20;
/** Twice what a spreadsheet can hold. Empty lines cost time too. */
const MAX_LINES = 2_000_000;
const NOT_UTF8 = 'is not text in UTF-8, or holds a NUL. Save it with that encoding; Excel calls it "CSV UTF-8".';

const READERS = { csv: readTable, jsonl: readJsonLines, json: readJson, yaml: readYaml };
const utf8 = new TextDecoder('utf-8', { fatal: true });

function decode(bytes: Uint8Array): string | undefined {
  try {
    // UTF-16 without a mark passes for UTF-8 that is full of NULs.
    return bytes.includes(0) ? undefined : storableText(utf8.decode(bytes));
  } catch {
    return undefined;
  }
}

function readFolder(given: NamedBytes[]): Records {
  const [only] = given;
  const files = only && given.length === 1 && formOfName(only.name) === 'folder' ? unzip(only, MAX_FILE_BYTES) : given;
  const found = new Records();
  const others: string[] = [];
  for (const { name, bytes } of files.filter((file) => isVisible(file.name))) {
    if (formOfName(name) !== 'json') {
      others.push(name);
      continue;
    }
    const text = decode(bytes);
    if (text && holdsMoreValuesThan(text, MAX_BODY_VALUES)) throw tooManyValues(name);
    try {
      if (text === undefined) found.refuse(name, NOT_UTF8);
      else found.add(name, parseJson(text), name.replace(/^[^]*[\\/]|\.json$/gi, '').normalize());
    } catch (error) {
      if (error instanceof AppError) throw error;
      found.refuse(name, describeJsonFault(error));
    }
  }
  if (others.length)
    found.notes.push(`Skipped ${plural(others.length, 'file')} without the ending .json, such as ${others[0]}.`);
  return found;
}

/** Several files are a folder. One goes by its ending. */
export function formOf(files: NamedBytes[]): Form {
  const [first] = files;
  const form = first && files.length === 1 ? formOfName(first.name) : 'folder';
  if (form) return form;
  throw new AppError(
    'invalid_input',
    `"${first?.name}" does not end in .csv, .tsv, .jsonl, .json, .yaml or .zip. Save it as one of these, or name its format.`,
  );
}

export function readRecords(files: NamedBytes[], form: Form, options: ReadOptions): Records {
  const limit = form === 'yaml' ? MAX_YAML_BYTES : MAX_FILE_BYTES;
  if (files.reduce((sum, { bytes }) => sum + bytes.length, 0) > limit) {
    const advice = form === 'yaml' ? 'Split the file, or use JSONL.' : 'Split it up.';
    throw new AppError('too_large', `The limit for this format is ${limit / 2 ** 20} MiB. ${advice}`);
  }
  if (form === 'folder') return readFolder(files);
  const [file] = files;
  if (!file || files.length > 1) throw new AppError('invalid_input', `The format ${form} takes one file.`);
  const text = decode(file.bytes);
  if (text === undefined) throw new AppError('invalid_input', `${file.name} ${NOT_UTF8}`);
  if (form !== 'json' && text.split(/\r\n?|\n/, MAX_LINES + 1).length > MAX_LINES)
    throw new AppError('too_large', `${file.name} has more than ${plural(MAX_LINES, 'line')}. Split it up.`);
  if (form.startsWith('json') && holdsMoreValuesThan(text, MAX_BODY_VALUES)) throw tooManyValues(file.name);
  return READERS[form](text, options);
}
