import { parentPort, workerData } from 'node:worker_threads';
import { AppError } from '../lib/errors.ts';
import { stringifyJson } from '../lib/json.ts';
import type { Form } from './forms.ts';
import { readRecords } from './read.ts';
import { amongNames, type Records } from './records.ts';
import type { NamedBytes } from './zip.ts';

export interface ReaderTask {
  files: NamedBytes[];
  form: Form;
  listKey: string;
  /** The names that a table's header may have. */
  columns: string[];
}

/** Each record is JSON text, which keeps long numbers and can be parsed a few at a time. */
export type ReaderReply =
  (Pick<Records, 'problems' | 'notes'> & { records: string[] }) | Pick<AppError, 'code' | 'message'>;

function answer({ files, form, listKey, columns }: ReaderTask): ReaderReply {
  try {
    const { records, problems, notes } = readRecords(files, form, { listKey, isColumn: amongNames(columns) });
    return { records: records.map((record) => stringifyJson(record)), problems, notes };
  } catch (error) {
    if (error instanceof AppError) return { code: error.code, message: error.message };
    throw error;
  }
}

parentPort?.postMessage(answer(workerData as ReaderTask));
