import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table providers (
      project_id integer not null references projects,
      name text collate "C" not null,
      kind text not null,
      base_url text not null,
      api_key bytea,
      requests_per_minute integer,
      primary key (project_id, name)
    );

    create table endpoints (
      project_id integer not null references projects,
      name text collate "C" not null,
      url text not null,
      -- Set when the URL has a user, a password or a query, which the column above leaves out.
      full_url bytea,
      headers bytea,
      header_names text[] not null,
      timeout_seconds double precision not null,
      concurrency integer not null,
      requests_per_minute integer,
      updated_at timestamptz not null,
      primary key (project_id, name)
    );

    -- Unlogged, so that taking a turn waits for no disk. A crash forgets only when the last request went.
    create unlogged table request_turns (
      key text collate "C" primary key,
      last_at timestamptz not null,
      last_taken integer not null
    );
  `.execute(db);
}
