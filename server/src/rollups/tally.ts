import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { matchingTraces, type RowFilters } from '../traces/filters.ts';
import { type Dimension, type Group, type Grouping, groupTraces } from './groups.ts';
import type { Measure } from './measures.ts';

export interface Question<By extends Dimension, Wanted extends Measure> extends Grouping<By, Wanted> {
  filters: RowFilters;
  /** The times, in order, at which one period ends and the next begins. */
  breaks?: readonly string[];
}

/** The totals of the traces that the list would show for these filters. Groups with no trace are left out. */
export function tally<By extends Dimension, Wanted extends Measure>(
  db: Database,
  project: Project,
  { filters, breaks = [], ...grouping }: Question<By, Wanted>,
): Promise<Group<By, Wanted>[]> {
  const period = sql`width_bucket(timestamp, ${breaks}::timestamptz[])`;
  return groupTraces(db, matchingTraces(db, project, filters), period, grouping);
}
