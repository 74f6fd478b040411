import type { ColumnType } from 'kysely';

/** Written as JSON text and read as a value. */
export type JsonColumn<Value> = ColumnType<Value, string, string>;
export type OptionalJsonColumn<Value> = ColumnType<Value | null, string | null | undefined, string | null>;

export interface TraceKey {
  projectId: number;
  traceId: string;
}
