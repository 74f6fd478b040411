import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table monitors (
      project_id integer not null references projects,
      feature text collate "C" not null,
      definition json not null,
      updated_by text not null,
      updated_at timestamptz not null default now(),
      -- What its judges used on spent_on, a day in UTC.
      spent_on date not null default '-infinity',
      spent_calls integer not null default 0,
      spent_usd double precision not null default 0,
      -- A worker is asking its judges until then.
      leased_until timestamptz not null default now(),
      -- Why they were last left alone, and when they are tried again.
      pause json,
      resume_at timestamptz not null default now(),
      primary key (project_id, feature)
    );

    -- Traces that were written and await their checks. A commit appends one row for each feature.
    create table monitor_backlog (
      id bigint primary key generated always as identity,
      project_id integer not null,
      feature text collate "C" not null,
      due_at timestamptz not null default now(),
      trace_ids text[] not null
    );
    create index monitor_backlog_by_time on monitor_backlog (project_id, due_at);

    -- A walk back through a feature's stored traces, after its monitor was saved or deleted.
    create table monitor_sweeps (
      project_id integer not null references projects,
      feature text collate "C" not null,
      since timestamptz not null,
      reached timestamptz not null,
      primary key (project_id, feature)
    );

    -- One row for each trace that a monitor has checked.
    create table trace_checks (
      project_id integer not null,
      trace_id text collate "C" not null,
      -- Copied from the trace.
      feature text collate "C" not null,
      timestamp timestamptz not null,
      -- The names of the deterministic checks that failed. Judges answer in trace_verdicts.
      failed text[] not null,
      checks json not null default '[]',
      -- Of the answer, so that a verdict on an earlier one is dropped.
      digest text not null default '',
      -- Set while it is in the sample and lacks a verdict.
      sampled_at timestamptz,
      primary key (trace_id, project_id)
    );
    create index trace_checks_by_time on trace_checks (project_id, feature, timestamp) include (failed);
    create index trace_checks_failed on trace_checks (project_id, trace_id) where failed <> '{}';
    create index trace_checks_sampled on trace_checks (project_id, feature, timestamp) where sampled_at is not null;

    -- The planner's statistics hold sample values, which would outlive an erasure.
    alter table monitor_backlog alter trace_ids set statistics 0;
  `.execute(db);
}
