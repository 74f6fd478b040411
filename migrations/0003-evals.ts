import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table datasets (
      id integer primary key generated always as identity,
      project_id integer not null references projects,
      name text collate "C" not null,
      revision integer not null default 0,
      unique (project_id, name)
    );

    create table dataset_revisions (
      dataset_id integer not null references datasets on delete cascade,
      revision integer not null,
      settings json not null,
      author text not null,
      created_at timestamptz not null default now(),
      primary key (dataset_id, revision)
    );

    -- One row for each version of a case. It is part of the revisions from_revision <= r < until_revision.
    create table cases (
      dataset_id integer not null references datasets on delete cascade,
      case_id text collate "C" not null,
      from_revision integer not null,
      until_revision integer,
      split text not null check (split in ('dev', 'held-out')),
      input json not null,
      variables json,
      expect json not null,
      tags text[] not null,
      weight double precision not null check (weight > 0),
      input_hash text collate "C" not null,
      content_hash text not null,
      source_trace_id text collate "C",
      -- Set when the source trace expires, so that erasing its user still finds the case.
      source_user_digests text[],
      known_failure json,
      primary key (dataset_id, case_id, from_revision)
    );
    create unique index cases_current on cases (dataset_id, case_id) where until_revision is null;
    create index cases_by_input on cases (dataset_id, input_hash) where until_revision is null;
    create index cases_by_source on cases (source_trace_id) where source_trace_id is not null;

    create table prompt_versions (
      project_id integer not null references projects,
      name text collate "C" not null,
      version text collate "C" not null,
      messages json not null,
      model text not null,
      params json not null,
      author text not null,
      created_at timestamptz not null default now(),
      primary key (project_id, name, version)
    );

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
