import { type Kysely, sql } from 'kysely';

// Tables with rows for each trace can be distributed by trace id: every key holds the project id and
// the trace id, and they have no foreign key and no trigger. "C" collation keeps their indexes fast
// and their order the same on every server.

const facts = sql`
  timestamp timestamptz not null,
  latency_ms double precision not null,
  time_to_first_token_ms double precision,
  cost_usd double precision,
  input_tokens bigint,
  output_tokens bigint,
  cached_input_tokens bigint,
  reasoning_tokens bigint,
  cancelled boolean not null,
  name text not null,
  feature text collate "C",
  prompt_version text collate "C",
  model text collate "C",
  environment text collate "C",
  session_id text collate "C",
  user_id text collate "C",
  tags text[] not null,
  error text,
  input_preview text,
  output_preview text
`;

const feedbackEvent = sql`
  id text collate "C" not null,
  timestamp timestamptz not null,
  kind text not null,
  user_id text collate "C",
  name text,
  value json,
  comment text,
  changed_char_ratio double precision,
  edited_output json
`;

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- The narrow row that lists and totals read. It is a function of the trace's spans.
    create table traces (
      project_id integer not null,
      span_count integer not null,
      llm_calls integer not null,
      unpriced_calls integer not null,
      ${facts},
      trace_id text collate "C" not null,
      primary key (project_id, trace_id)
    );
    create index traces_by_time on traces (project_id, timestamp, trace_id);
    create index traces_by_prompt_version on traces (project_id, prompt_version, timestamp);
    create index traces_by_feature on traces (project_id, feature, timestamp);
    create index traces_by_model on traces (project_id, model, timestamp);
    create index traces_with_error on traces (project_id, timestamp) where error is not null;
    create index traces_by_session on traces (project_id, session_id, timestamp) where session_id is not null;
    create index traces_by_user on traces (project_id, user_id, timestamp) where user_id is not null;

    create table spans (
      project_id integer not null,
      trace_id text collate "C" not null,
      span_id text collate "C" not null,
      parent_span_id text collate "C",
      kind text not null,
      ${facts},
      payload json not null,
      primary key (project_id, trace_id, span_id)
    );

    create table feedback (
      project_id integer not null,
      trace_id text collate "C" not null,
      ${feedbackEvent},
      -- A replaced thumb is kept, so that its resend cannot undo the later one.
      replaced boolean not null default false,
      primary key (project_id, trace_id, id)
    );

    create table session_feedback (
      project_id integer not null,
      session_id text collate "C" not null,
      ${feedbackEvent},
      primary key (project_id, session_id, id)
    );

    -- What a trace's feedback adds up to. Apart from traces, because feedback may come first.
    create table trace_signals (
      project_id integer not null,
      trace_id text collate "C" not null,
      thumbs_up integer not null default 0,
      thumbs_down integer not null default 0,
      primary key (project_id, trace_id)
    );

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
