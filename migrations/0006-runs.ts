import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table runs (
      id uuid primary key default gen_random_uuid(),
      project_id integer not null references projects,
      kind text not null,
      dataset_id integer not null,
      dataset_revision integer not null,
      target json not null,
      repeats integer not null,
      cases integer not null,
      judge_model text,
      status text not null default 'queued',
      error text,
      pass_rate double precision,
      pass_rate_interval double precision[],
      started_by text not null,
      created_at timestamptz not null default now(),
      finished_at timestamptz,
      -- A worker renews its lease while it runs. Once the lease ends, another worker takes over.
      lease_id uuid,
      lease_until timestamptz not null default now(),
      takeovers integer not null default 0,
      -- Draws of these that were still under way are not stored.
      erased_case_ids text[] not null default '{}',
      foreign key (dataset_id, dataset_revision) references dataset_revisions
    );
    create index runs_by_time on runs (project_id, kind, created_at, id);
    create index runs_unfinished on runs (lease_until) where status in ('queued', 'running');

    create table release_checks (
      run_id uuid primary key references runs on delete cascade,
      baseline json not null,
      -- Names the comparison, so that asking again cannot buy another verdict.
      fingerprint text not null unique,
      verdict text check (verdict in ('pass', 'block', 'incomplete')),
      findings json
    );

    create table draws (
      run_id uuid not null references runs on delete cascade,
      case_id text collate "C" not null,
      side text collate "C" not null,
      stage text collate "C" not null,
      repeat integer not null,
      split text not null,
      outcome text not null check (outcome in ('passed', 'failed', 'not_completed')),
      reason text,
      detail text,
      request json,
      output text,
      checks json not null,
      model text,
      judge_model text,
      latency_ms double precision,
      input_tokens bigint,
      output_tokens bigint,
      cost_usd double precision,
      unpriced_calls integer not null,
      primary key (run_id, case_id, side, stage, repeat)
    );
    -- The planner's statistics hold sample values, which would outlive an erasure.
    alter table draws alter output set statistics 0, alter detail set statistics 0;
  `.execute(db);
}
