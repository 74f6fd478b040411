import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Form } from './forms.ts';

const MEDIA_TYPES: Record<Form, string> = {
  csv: 'text/csv; charset=utf-8',
  jsonl: 'application/x-ndjson; charset=utf-8',
  json: 'application/json; charset=utf-8',
  yaml: 'application/yaml; charset=utf-8',
  folder: 'application/zip',
};

async function* inTurns<Piece>(pieces: Iterable<Piece> | AsyncIterable<Piece>): AsyncGenerator<Piece> {
  for await (const piece of pieces) yield nextTurn(piece);
}

/** The headers and the body of a reply that a browser saves as a file. */
export function asDownload(
  name: string,
  form: Form,
  pieces: Iterable<string | Uint8Array> | AsyncIterable<string>,
): { headers: Record<string, string>; body: Readable } {
  const fileName = `${name.replace(/[^\w-]+/g, '-').replace(/^-+|-+$/g, '') || 'export'}.${form === 'folder' ? 'zip' : form}`;
  return {
    headers: { 'content-type': MEDIA_TYPES[form], 'content-disposition': `attachment; filename="${fileName}"` },
    body: Readable.from(inTurns(pieces), { objectMode: false }),
  };
}
