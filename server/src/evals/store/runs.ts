import { randomBytes } from 'node:crypto';
import { appendFileSync, closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { compareText } from '../../lib/collections.ts';
import { AppError } from '../../lib/errors.ts';
import { arrivalTime, toMicros } from '../../lib/time.ts';
import { mendLastLine, readCells } from './cells.ts';
import { readStored, replaceFile } from './files.ts';
import { lockRun, unlockRun } from './lock.ts';
import { type Aggregates, type Cell, FORMAT_VERSION, Run } from './schemas.ts';

const RUN = 'run.json';
const RESULTS = 'results.jsonl';
const SNAPSHOT = 'config.snapshot.yaml';

/** `snapshot` is the config as YAML, without inline cases under no-look. Other fields are stored as they are. */
export type NewRun = Partial<Run> & { snapshot: string };
export type Ending = Partial<Run> & Pick<Run, 'status' | 'counts' | 'totals' | 'aggregates'>;

const toSecond = (time: string): string => `${time.slice(0, 19)}Z`;

/** A run that evaling wrote names its providers only in its snapshot, whose inline cases are too many to parse. */
function mocksIn(snapshot: string): string[] {
  const section = /^models:\n(?:[- ].*\n|\n)+/m.exec(snapshot)?.[0] ?? '';
  if (!section.includes('provider: mock')) return [];
  const Models = z.object({ models: z.array(z.object({ id: z.string(), provider: z.string() })) });
  const { models = [] } = Models.safeParse(parseDocument(section).toJS()).data ?? {};
  return models.filter(({ provider }) => provider === 'mock').map(({ id }) => id);
}

export function checkLabel(label: string | null | undefined): void {
  if (label === 'latest' || label === 'baseline')
    throw new AppError('invalid_input', `"${label}" already refers to a run. Choose another label.`);
}

export class RunWriter {
  readonly path: string;
  #run: Run;
  #results: number | undefined;

  constructor(path: string, run: Run) {
    this.path = path;
    this.#run = run;
  }

  get run(): Run {
    return this.#run;
  }

  /** The cell is in the file when this returns, so a run that is killed loses no answer that was paid for. */
  append(cell: Cell): void {
    this.#results ??= openSync(join(this.path, RESULTS), 'a');
    appendFileSync(this.#results, `${JSON.stringify(cell)}\n`);
  }

  /** Keeps an attachment as `<sha256><extension>`. The extension has its dot. */
  keepArtifact(sha256: string, extension: string, bytes: Uint8Array): void {
    const path = join(this.path, 'artifacts', sha256 + extension.toLowerCase());
    if (!existsSync(path)) replaceFile(path, bytes);
  }

  update(fields: Partial<Run>): Run {
    this.#run = { ...this.#run, ...fields };
    replaceFile(join(this.path, RUN), `${JSON.stringify(this.#run, null, 2)}\n`);
    return this.#run;
  }

  finish(ending: Ending): Run {
    this.close();
    const run = this.update({ finished_at: toSecond(new Date().toISOString()), ...ending });
    unlockRun(this.path);
    return run;
  }

  close(): void {
    if (this.#results !== undefined) closeSync(this.#results);
    this.#results = undefined;
  }
}

/** The runs of one output folder. Only `create`, `reopen` and `pin` write to it. */
export class RunStore {
  readonly directory: string;

  constructor(directory: string) {
    this.directory = resolve(directory);
  }

  pathOf(id: string): string {
    return join(this.directory, id);
  }

  create({ snapshot, ...fields }: NewRun): RunWriter {
    checkLabel(fields.label);
    const now = arrivalTime();
    const id = `${now.slice(0, 23).replace(/[-:.]/g, '')}-${randomBytes(2).toString('hex')}`;
    const path = this.pathOf(id);
    mkdirSync(this.directory, { recursive: true });
    // Not recursive, so that two runs can never share a folder.
    mkdirSync(path);
    lockRun(path);
    mkdirSync(join(path, 'artifacts'));
    replaceFile(join(path, SNAPSHOT), snapshot);
    const start = { id, status: 'running', started_at: toSecond(now), created_ns: toMicros(now) * 1000 };
    const writer = new RunWriter(path, Run.parse({ ...fields, mock_models: fields.mock_models ?? [], ...start }));
    writer.update({});
    return writer;
  }

  /** For `--resume`. It drops a torn last line. */
  async reopen(id: string): Promise<RunWriter> {
    const run = this.read(id);
    lockRun(this.pathOf(id));
    await mendLastLine(join(this.pathOf(id), RESULTS));
    return new RunWriter(this.pathOf(id), run);
  }

  read(id: string): Run {
    if (!this.#has(id)) throw new AppError('not_found', `There is no run "${id}" in ${this.directory}.`);
    const run = readStored(Run, join(this.pathOf(id), RUN));
    if (run.format_version > FORMAT_VERSION)
      throw new AppError('invalid_input', `Run ${id} is in format ${run.format_version}, which needs a newer version.`);
    // A folder that was copied or renamed goes by its own name.
    return { ...run, id, mock_models: run.mock_models ?? mocksIn(this.snapshot(id) ?? '') };
  }

  /** In the order in which they ended, one at a time. */
  cells(id: string): AsyncGenerator<Cell> {
    return readCells(join(this.pathOf(id), RESULTS));
  }

  snapshot(id: string): string | null {
    const path = join(this.pathOf(id), SNAPSHOT);
    return existsSync(path) ? readFileSync(path, 'utf8') : null;
  }

  /** Newest first. A damaged run does not hide the others. */
  list(onDamaged?: (error: AppError) => void): Run[] {
    const ids = existsSync(this.directory) ? readdirSync(this.directory).filter((id) => this.#has(id)) : [];
    return ids
      .flatMap((id) => {
        try {
          return [this.read(id)];
        } catch (error) {
          if (!(error instanceof AppError)) throw error;
          onDamaged?.(error);
          return [];
        }
      })
      .sort((a, b) => b.created_ns - a.created_ns || compareText(b.id, a.id));
  }

  /** Takes `latest`, `baseline`, an id, or a label, of which the newest run wins. */
  resolve(reference: string): Run {
    if (reference === 'baseline') return this.#readPinned();
    if (reference !== 'latest' && this.#has(reference)) return this.read(reference);
    const run = this.list().find(({ label }) => reference === 'latest' || label === reference);
    if (run) return run;
    throw new AppError(
      'not_found',
      reference === 'latest'
        ? `There are no runs in ${this.directory} yet. Start one with \`goldtrace run\`.`
        : `No run in ${this.directory} has the id or the label "${reference}". \`goldtrace list\` shows them.`,
    );
  }

  pinned(): string | null {
    const path = join(this.directory, 'baseline');
    return (existsSync(path) && readFileSync(path, 'utf8').trim()) || null;
  }

  pin(reference: string): Run {
    const run = this.resolve(reference);
    checkGraded({ id: run.id, aggregates: figuresOf(run), run });
    replaceFile(join(this.directory, 'baseline'), `${run.id}\n`);
    return run;
  }

  #readPinned(): Run {
    const id = this.pinned();
    if (id && this.#has(id)) return this.read(id);
    const problem = id ? `The pinned baseline, ${id}, is no longer in ${this.directory}.` : 'No baseline is pinned.';
    throw new AppError('not_found', `${problem} Pin one with \`goldtrace baseline set <run>\`.`);
  }

  #has(id: string): boolean {
    return id === basename(id) && !/^\.{0,2}$/.test(id) && existsSync(join(this.pathOf(id), RUN));
  }
}

/** Of a run that is to be compared with another. */
export function figuresOf({ id, status, aggregates }: Run): Aggregates {
  if (!aggregates || status === 'running')
    throw new AppError('conflict', `Run ${id} has not finished. Finish it with \`goldtrace run --resume ${id}\`.`);
  return aggregates;
}

/** Every later run would beat a baseline that graded nothing. */
export function checkGraded({
  id,
  aggregates: { overall },
  run,
}: {
  id: string;
  aggregates: Aggregates;
  run?: Run;
}): void {
  if (overall.cases === overall.errors || run?.ungraded)
    throw new AppError('conflict', `${id} graded no answer, so it cannot be a baseline. Choose another run.`);
}
