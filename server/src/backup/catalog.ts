import type pg from 'pg';
import { MIGRATION_TABLES } from '../db/migrate.ts';
import type { Heading } from './file.ts';

/** Makes the text of each value the same on every server, whatever its settings. */
export async function fixTextForms(client: pg.PoolClient): Promise<void> {
  await client.query(`
    set local datestyle = 'ISO, MDY'; set local intervalstyle = postgres; set local timezone = 'UTC';
    set local extra_float_digits = 3; set local bytea_output = hex`);
}

/**
 * The tables that hold data, with the columns that can be written. The job queue has a schema of its own and is left
 * out: a job only points to a run, and workers queue every unfinished run again.
 */
export async function listTables(client: pg.PoolClient): Promise<Heading[]> {
  const { rows } = await client.query<Heading>(
    `select relname as table, array_agg(attname::text order by attnum) as columns
     from pg_class join pg_attribute on attrelid = pg_class.oid
     where relnamespace = current_schema()::regnamespace and relkind in ('r', 'p') and not relispartition
       and relname <> all($1) and attnum > 0 and not attisdropped and attgenerated = ''
       and not exists (select from pg_depend where objid = pg_class.oid and classid = 'pg_class'::regclass and deptype = 'e')
     group by relname order by relname`,
    [MIGRATION_TABLES],
  );
  return rows;
}

/** The last value of each sequence that has been used. */
export async function readSequences(client: pg.PoolClient): Promise<Record<string, string>> {
  const { rows } = await client.query<{ name: string; value: string }>(
    `select sequencename as name, last_value::text as value from pg_sequences
     where schemaname = current_schema() and last_value is not null order by 1`,
  );
  return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
}

/** The statements that take the foreign keys away and put them back, so that tables can be loaded in any order. */
export async function listForeignKeys(client: pg.PoolClient): Promise<{ drop: string; add: string }[]> {
  const { rows } = await client.query<{ drop: string; add: string }>(
    `select format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop,
       format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as add
     from pg_constraint where contype = 'f' and conparentid = 0 and connamespace = current_schema()::regnamespace`,
  );
  return rows;
}
