import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table alerts (
      id uuid primary key default gen_random_uuid(),
      project_id integer not null references projects,
      kind text not null,
      -- An alert with a key is raised once.
      key text,
      message text not null,
      details json not null,
      created_at timestamptz not null default now(),
      dismissed_at timestamptz,
      unique (project_id, key)
    );
    create index alerts_by_time on alerts (project_id, created_at, id);
  `.execute(db);
}
