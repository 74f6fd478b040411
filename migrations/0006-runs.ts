import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table runs (
      id uuid primary key default gen_random_uuid(),
      project_id integer not null references projects,
      kind text not null check (kind in ('dev', 'release', 'baseline', 'pairwise', 'calibration')),
      -- A calibration alone has no dataset and no target.
      dataset_id integer check ((dataset_id is null) = (kind = 'calibration')),
      dataset_revision integer,
      -- Null for all cases of the revision.
      case_ids text[],
      target json,
      -- Equal for targets that must answer alike: a prompt's content, or a commit with its fingerprint.
      target_key text not null,
      repeats integer not null,
      cases integer not null,
      options json not null,
      judge_model text,
      -- The version of each judge that it asks, by name.
      judge_versions json not null,
      missing_variables json not null,
      estimated_draw_usd double precision,
      case_ids_in_prompt text[] not null default '{}',
      trigger text not null,
      series text,
      -- For a rerun: the run that fell, and the one before it.
      rerun_of uuid unique references runs on delete cascade,
      compared_with uuid references runs on delete set null,
      -- The run whose answers it grades, or for a pairwise run sets against those of compared_with.
      answers_from uuid references runs on delete cascade,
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
      -- Its share of the day's budget, for as long as its lease lasts.
      held_usd double precision not null default 0,
      -- Draws of these that were still under way are not stored.
      erased_case_ids text[] not null default '{}',
      foreign key (dataset_id, dataset_revision) references dataset_revisions
    );
    create index runs_by_time on runs (project_id, kind, created_at, id);
    create index runs_by_dataset on runs (dataset_id, kind, created_at);
    create index runs_unfinished on runs (lease_until) where status in ('queued', 'running');

    create table pinned_runs (
      dataset_id integer primary key references datasets on delete cascade,
      run_id uuid not null references runs on delete cascade
    );

    create table release_checks (
      run_id uuid primary key references runs on delete cascade,
      baseline json not null,
      -- Set in stored mode.
      baseline_run_id uuid references runs,
      rule text not null,
      limits json not null,
      -- Names the comparison, so that asking again cannot buy another verdict.
      fingerprint text not null unique,
      -- With the limits applied, and without an override.
      verdict text check (verdict in ('pass', 'block', 'incomplete')),
      findings json,
      override json,
      -- Held-out cases, which leave only by being unsealed.
      blocking_case_ids text[] not null default '{}'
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
      context json,
      retrieved_ids text[],
      checks json not null,
      model text,
      judge_model text,
      latency_ms double precision,
      time_to_first_token_ms double precision,
      answer_cost_usd double precision,
      answer_output_tokens bigint,
      input_tokens bigint,
      output_tokens bigint,
      cost_usd double precision,
      unpriced_calls integer not null,
      answered_at timestamptz,
      cached boolean not null,
      trace_id text,
      primary key (run_id, case_id, side, stage, repeat)
    );
    -- The planner's statistics hold sample values, which would outlive an erasure.
    alter table draws alter output set statistics 0, alter detail set statistics 0;

    -- Inputs on their way to the user's own process, and its answers on their way back. They last as long as their run.
    create table handouts (
      run_id uuid not null references runs on delete cascade,
      id text collate "C" not null,
      position bigint generated always as identity,
      side text not null,
      input json not null,
      variables json,
      traceparent text not null,
      claimed_at timestamptz,
      held_until timestamptz,
      reply json,
      latency_ms double precision,
      primary key (run_id, id)
    );
    create index handouts_open on handouts (run_id, position) where reply is null;

    create table spending (
      project_id integer not null references projects,
      day date not null,
      for_release boolean not null,
      actor text not null,
      usd double precision not null,
      unpriced_calls integer not null default 0,
      primary key (project_id, day, for_release, actor)
    );

    create table schedules (
      project_id integer not null references projects,
      name text collate "C" not null,
      definition json not null,
      author text not null,
      saved_at timestamptz not null default now(),
      next_nightly_at timestamptz,
      -- Versions that were published since it was saved, and have had their turn.
      seen_versions text[] not null default '{}',
      last_error text,
      primary key (project_id, name)
    );
  `.execute(db);
}
