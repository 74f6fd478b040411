import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ApiClient, apiPath } from '../client/api-client.ts';
import { printable } from '../client/reports/document.ts';
import type { Imported, ImportPreview, ImportRequest } from '../datasets/import-schemas.ts';
import { caseFile } from '../formats/case-folder.ts';
import { type Form, formOfName, isVisible, MAX_FILE_BYTES } from '../formats/forms.ts';
import { describeProblems } from '../formats/records.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { parseJson, stringifyJson } from '../lib/json.ts';
import { plural } from '../lib/text.ts';

const TIMEOUT_MS = 10 * 60_000;

export interface ImportOptions extends Pick<ImportRequest, 'format' | 'otherColumns' | 'split'> {
  map?: string[];
  tag?: string[];
  create?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

export interface ExportOptions {
  format?: Form;
  force?: boolean;
}

const pathOf = (name: string): string => apiPath`/api/datasets/${name}`;
/** A file's text must not be able to steer the terminal. */
const printableLines = (text: string): string => text.split('\n').map(printable).join('\n');

function failOnFile(error: unknown): never {
  throw error instanceof AppError ? error : new AppError('invalid_input', messageOf(error));
}

async function readFiles(path: string): Promise<Pick<ImportRequest, 'files' | 'format'>> {
  const isFolder = (await stat(path)).isDirectory();
  const names = isFolder ? (await readdir(path, { recursive: true })).filter(isVisible).sort() : [basename(path)];
  const files: ImportRequest['files'] = [];
  let bytes = 0;
  for (const name of names) {
    const file = isFolder ? join(path, name) : path;
    const about = await stat(file);
    if (about.isDirectory()) continue;
    // The server reports what it skips in a folder, and needs only the name for that.
    const isSkipped = isFolder && formOfName(name) !== 'json';
    if (!isSkipped && (bytes += about.size) > MAX_FILE_BYTES)
      throw new AppError(
        'too_large',
        `${path} is over ${MAX_FILE_BYTES / 2 ** 20} MiB, which is the limit. Split it up.`,
      );
    files.push({ name, base64: isSkipped ? '' : await readFile(file, 'base64') });
  }
  if (!files.length) throw new AppError('invalid_input', `${path} holds no files.`);
  return { files, format: isFolder ? 'folder' : undefined };
}

function readMapping(pairs: string[]): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, column, target] = /^(.+)=([^=]+)$/s.exec(pair) ?? [];
      if (column && target) return [column, target];
      throw new AppError(
        'invalid_input',
        `--map takes COLUMN=FIELD, as in --map "Customer text=input", and not "${pair}".`,
      );
    }),
  );
}

async function createIfMissing(api: ApiClient, name: string): Promise<void> {
  await api.call('GET', pathOf(name)).catch((error: unknown) => {
    if (!(error instanceof AppError) || error.code !== 'not_found') throw error;
    return api.call('PUT', pathOf(name), {});
  });
}

function describe({ added, changed, unchanged, unchecked, notes }: Imported): string[] {
  const warning = `${plural(unchecked, 'case')} without any expectation. Only the dataset's output schema can fail such a case.`;
  return [`${added} added, ${changed} changed, ${unchanged} unchanged.`, ...notes, ...(unchecked ? [warning] : [])];
}

export async function importDataset(name: string, path: string, options: ImportOptions): Promise<void> {
  const { map = [], tag: tags, otherColumns, split } = options;
  const api = ApiClient.fromEnvironment(process.env, { timeoutMs: TIMEOUT_MS });
  const { files, format = options.format } = await readFiles(path).catch(failOnFile);
  const request: ImportRequest = { files, format, mapping: readMapping(map), otherColumns, split, tags };
  if (options.create) await createIfMissing(api, name);

  if (!options.dryRun) {
    const imported = await api.call<Imported>('POST', `${pathOf(name)}/imports`, request).catch((error: unknown) => {
      throw error instanceof AppError ? new AppError(error.code, printableLines(error.message)) : error;
    });
    const lines = [...describe(imported), `The dataset is at revision ${imported.revision}.`];
    return console.log(options.json ? stringifyJson(imported, 2) : printableLines(lines.join('\n')));
  }
  const preview = await api.call<ImportPreview>('POST', `${pathOf(name)}/import-previews`, request);
  const columns = preview.columns.map(({ name, target }) => `  ${name} -> ${target ?? '?'}`);
  const lines = ['Columns:', ...columns, ...describe(preview), 'This was a dry run, so nothing was saved.'];
  console.log(options.json ? stringifyJson(preview, 2) : printableLines(lines.join('\n')));
  if (preview.problemCount)
    throw new AppError(
      'invalid_input',
      printableLines(`The import would fail.\n${describeProblems(preview.problems, preview.problemCount)}`),
    );
}

/** Files left from an earlier export would come back as cases, so they are named. None is ours to delete. */
async function writeFolder(path: string, lines: string[], force?: boolean): Promise<void> {
  const files = lines.map((line) => caseFile(parseJson(line) as { id: string }));
  const written = new Set(files.map(({ name }) => name));
  await mkdir(path, { recursive: true });
  const present = (await readdir(path)).filter((name) => isVisible(name) && formOfName(name) === 'json');
  if (present.length && !force)
    throw new AppError('conflict', `${path} holds JSON files already. Pass --force to write over them.`);
  for (const { name, bytes } of files) await writeFile(join(path, name), bytes);
  const left = present.filter((name) => !written.has(name));
  if (left.length)
    console.error(
      printable(`${plural(left.length, 'file')} in ${path} did not come from this export, such as ${left[0]}.`),
    );
}

export async function exportDataset(name: string, path: string | undefined, options: ExportOptions): Promise<void> {
  const api = ApiClient.fromEnvironment(process.env, { timeoutMs: TIMEOUT_MS });
  const format = options.format ?? (path === undefined ? 'jsonl' : (formOfName(basename(path)) ?? 'folder'));
  const download = (form: Form): Promise<Buffer> => api.download(`${pathOf(name)}/export?format=${form}`);
  if (path === undefined) process.stdout.write(await download(format));
  else if (format === 'folder' && formOfName(basename(path)) !== 'folder') {
    const lines = (await download('jsonl')).toString().split('\n').filter(Boolean);
    await writeFolder(path, lines, options.force).catch(failOnFile);
  } else {
    await writeFile(path, await download(format), { flag: options.force ? 'w' : 'wx' }).catch(
      (error: NodeJS.ErrnoException) =>
        failOnFile(error.code === 'EEXIST' ? `${path} exists. Pass --force to write over it.` : error),
    );
  }
  console.error(`Wrote the dev cases to ${path ?? 'standard output'}. Erasure on the server does not reach this copy.`);
}
