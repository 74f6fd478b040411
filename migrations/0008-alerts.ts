import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table alerts (
      id uuid primary key default gen_random_uuid(),
      project_id integer not null references projects,
      kind text not null,
      -- An alert with a key is raised once.
      key text,
      -- What it is about, such as feature:summary.
      subjects text[] not null,
      message text not null,
      details json not null,
      created_at timestamptz not null default clock_timestamp(),
      dismissed_at timestamptz,
      unique (project_id, key)
    );
    create index alerts_by_time on alerts (project_id, created_at, id);
    create index alerts_by_kind on alerts (project_id, kind, created_at);
    create index alerts_open on alerts (project_id, created_at, id) where dismissed_at is null;

    create table watches (
      project_id integer not null references projects,
      -- A user's id, or a key as the audit log names it.
      watcher text not null,
      subject text collate "C" not null,
      primary key (project_id, watcher, subject)
    );

    -- A prompt version's thumbs-down rate against that of the version it replaced.
    create table version_trials (
      project_id integer not null references projects,
      feature text collate "C" not null,
      version text collate "C" not null,
      -- Traces up to this time belong to an earlier trial, which passed its last checkpoint.
      since timestamptz,
      -- The outcome of each checkpoint so far. None is tested twice.
      checkpoints json not null,
      -- How many traces count, up to that time. It only says when to look for the next checkpoint.
      counted integer not null,
      counted_until timestamptz,
      primary key (project_id, feature, version)
    );

    create table webhooks (
      id uuid primary key,
      project_id integer not null references projects,
      name text not null,
      format text not null check (format in ('json', 'slack')),
      -- All that is ever shown of the URL, whose path is often a secret.
      origin text not null,
      url bytea not null,
      secret bytea not null,
      previous_secret bytea,
      previous_secret_until timestamptz,
      -- Empty for all.
      kinds text[] not null,
      subjects text[] not null,
      enabled boolean not null,
      -- Nothing is sent before this: a worker is sending, or the receiver asked for a pause.
      free_at timestamptz not null default now(),
      created_at timestamptz not null default now()
    );

    create table webhook_deliveries (
      id uuid primary key default gen_random_uuid(),
      webhook_id uuid not null references webhooks on delete cascade,
      -- Null for a test.
      alert_id uuid references alerts on delete cascade,
      state text not null default 'pending' check (state in ('pending', 'delivered', 'failed')),
      -- Since it was last queued.
      failures integer not null default 0,
      due_at timestamptz default now(),
      attempts json not null default '[]',
      created_at timestamptz not null default clock_timestamp()
    );
    create index webhook_deliveries_by_time on webhook_deliveries (webhook_id, created_at, id);
    create index webhook_deliveries_due on webhook_deliveries (webhook_id, due_at) where due_at is not null;
  `.execute(db);
}
