import pg from 'pg';
import type { Heading, Row } from './file.ts';

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const toField = (value: string | null): string =>
  value === null ? '\\N' : value.replace(/[\\\n\r\t]/g, (character) => ESCAPES[character] ?? character);

/** A line of COPY's text format. */
export const toCopyLine = (row: Row): string => `${row.map(toField).join('\t')}\n`;

interface CopyConnection extends pg.Connection {
  sendCopyFromChunk(data: Buffer): void;
  endCopyFrom(): void;
}

/** The data leaves together with the statement, because the embedded database cannot wait for more in the middle of one. */
export function copyInto(client: pg.PoolClient, { table, columns }: Heading, lines: string): Promise<void> {
  const text = `copy ${pg.escapeIdentifier(table)} (${columns.map(pg.escapeIdentifier).join()}) from stdin`;
  return new Promise((resolve, reject) => {
    const query = Object.assign(new pg.Query(text), {
      submit(connection: CopyConnection) {
        connection.stream.cork();
        connection.query(text);
        connection.sendCopyFromChunk(Buffer.from(lines));
        connection.endCopyFrom();
        connection.stream.uncork();
      },
      handleCopyInResponse() {},
    });
    client.query(query.on('end', () => resolve()).on('error', reject));
  });
}
