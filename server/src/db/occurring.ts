import { type SelectQueryBuilder, sql } from 'kysely';
import { isAnyOf } from './bulk.ts';

const ROWS_A_LOOK = 1000;

/**
 * Those of the values that some of the rows hold in this column. It stands in for an `exists` for each value, which
 * Citus cannot run. A value is dropped once it is found, so one that a million rows hold costs no more than a look.
 */
export async function findOccurring<Tables, From extends keyof Tables>(
  rows: SelectQueryBuilder<Tables, From, object>,
  column: string,
  values: readonly string[],
): Promise<Set<string>> {
  const found = new Set<string>();
  for (let sought = values; sought.length; sought = sought.filter((value) => !found.has(value))) {
    const look = rows.select(sql.ref(column).as('value')).where(isAnyOf(column, sought)).limit(ROWS_A_LOOK);
    const hits = (await look.execute()) as { value: string }[];
    for (const { value } of hits) found.add(value);
    if (hits.length < ROWS_A_LOOK) break;
  }
  return found;
}
