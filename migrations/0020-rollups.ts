import { type Kysely, sql } from 'kysely';

// None of these tables has rows for each trace, so on Citus they stay on the coordinator.
// A bucket is a quarter of an hour, counted from 1970.

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- The totals of the traces that share four labels, over a block of "span" buckets that begins at "bucket".
    create table rollups (
      project_id integer not null,
      span integer not null,
      bucket integer not null,
      traces integer not null,
      errors integer not null,
      thumbs_up integer not null,
      thumbs_down integer not null,
      edited integer not null,
      checked integer not null,
      failed_checks integer not null,
      unpriced_calls integer not null,
      priced integer not null,
      first_at timestamptz not null,
      last_at timestamptz not null,
      fastest_ms double precision not null,
      slowest_ms double precision not null,
      input_tokens double precision,
      output_tokens double precision,
      cost_usd double precision,
      priced_usd double precision,
      priced_usd_squared double precision,
      feature text collate "C",
      prompt_version text collate "C",
      model text collate "C",
      environment text collate "C",
      latencies bytea not null
    ) with (toast_tuple_target = 8160);
    create index rollups_by_block on rollups (project_id, span, bucket);

    -- What a commit touched. Writers only append. One that does not know its traces' times names the traces.
    create table rollup_marks (
      id bigint primary key generated always as identity,
      project_id integer not null,
      buckets integer[] not null default '{}',
      trace_ids text[] not null default '{}'
    );

    -- The marks that a worker has taken, until it has recomputed their buckets.
    create table stale_buckets (
      project_id integer not null,
      bucket integer not null,
      due_at timestamptz not null,
      primary key (project_id, bucket)
    );

    -- Totals ask of every trace whether it was edited or regenerated, and few were.
    create index feedback_reworked on feedback (trace_id, project_id) where kind in ('edited', 'regenerated');

    -- The planner's statistics hold sample values, which would outlive an erasure.
    alter table rollup_marks alter trace_ids set statistics 0;
    alter table rollups alter latencies set statistics 0;

    insert into rollup_marks (project_id, buckets)
    select project_id, array_agg(distinct floor(extract(epoch from timestamp) / 900)::integer) from traces
    group by project_id;
  `.execute(db);
}
