import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table review_items (
      project_id integer not null,
      trace_id text collate "C" not null,
      reasons text[] not null,
      queued_at timestamptz not null default now(),
      -- Dismissal and promotion close an item alike, so that nothing marks the source of a sealed case.
      closed_at timestamptz,
      primary key (project_id, trace_id)
    );
    create index review_items_open on review_items (project_id, queued_at, trace_id) where closed_at is null;
  `.execute(db);
}
