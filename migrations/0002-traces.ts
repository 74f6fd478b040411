import { type Kysely, sql } from 'kysely';

// Tables with rows for each trace can be distributed by trace id: every key holds the project id and
// the trace id, and they have no foreign key and no trigger. The trace id comes first, for `ofTraces`.
// "C" collation keeps their indexes fast and their order the same on every server.

const facts = sql`
  timestamp timestamptz not null,
  latency_ms double precision not null,
  time_to_first_token_ms double precision,
  cost_usd double precision,
  input_tokens bigint,
  output_tokens bigint,
  cached_input_tokens bigint,
  cache_write_input_tokens bigint,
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
  edited_output json,
  span_id text,
  metadata json
`;

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- The narrow row that lists and totals read. It is a function of the trace's spans.
    -- Its writers lock it. So it may exist with no span, when a supplement came first.
    create table traces (
      project_id integer not null,
      span_count integer not null,
      llm_calls integer not null,
      unpriced_calls integer not null,
      failed_spans integer not null,
      -- False while it has no span, and for the trace of a draw, which is not production traffic.
      listed boolean not null,
      ${facts},
      trace_id text collate "C" not null,
      -- Users whom its spans name besides user_id, so that erasure finds them without reading spans.
      other_user_ids text[],
      primary key (trace_id, project_id)
    );
    create index traces_by_time on traces (project_id, timestamp, trace_id);
    create index traces_by_prompt_version on traces (project_id, prompt_version, timestamp);
    create index traces_by_feature on traces (project_id, feature, timestamp);
    create index traces_by_model on traces (project_id, model, timestamp);
    create index traces_by_environment on traces (project_id, environment, timestamp) where environment is not null;
    create index traces_by_tag on traces using gin (tags) with (gin_pending_list_limit = 256) where tags <> '{}';
    create index traces_with_error on traces (project_id, timestamp) where error is not null;
    create index traces_by_session on traces (project_id, session_id, timestamp)
      where session_id is not null and listed;
    create index traces_by_user on traces (project_id, user_id, timestamp) where user_id is not null and listed;
    create index traces_with_other_users on traces (project_id) where other_user_ids is not null;

    create table spans (
      project_id integer not null,
      trace_id text collate "C" not null,
      span_id text collate "C" not null,
      parent_span_id text collate "C",
      kind text not null,
      ${facts},
      provider text,
      reported_cost_usd double precision,
      hour_cache_write_input_tokens bigint,
      fallback_feature text,
      retrieved_ids text[],
      instructions_digest uuid,
      -- JSON, deflated: see traces/payloads.ts.
      payload bytea not null,
      primary key (trace_id, project_id, span_id)
    );
    alter table spans alter payload set storage external;
    create index spans_by_instructions on spans (instructions_digest, project_id) where instructions_digest is not null;

    -- System prompts that several spans share. One goes with the last span that names it.
    create table instructions (
      project_id integer not null,
      digest uuid not null,
      messages json not null,
      primary key (project_id, digest)
    );

    -- What is sent apart from its span, before or after it: log records and uploaded media.
    create table span_supplements (
      project_id integer not null,
      trace_id text collate "C" not null,
      span_id text collate "C" not null,
      id text collate "C" not null,
      timestamp timestamptz not null,
      arrived_at timestamptz not null,
      content json not null,
      primary key (trace_id, project_id, span_id, id)
    );

    create table feedback (
      project_id integer not null,
      trace_id text collate "C" not null,
      ${feedbackEvent},
      -- A replaced thumb is kept, so that its resend cannot undo the later one.
      replaced boolean not null default false,
      primary key (trace_id, project_id, id)
    );
    create index feedback_by_user on feedback (project_id, user_id) where user_id is not null;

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
      primary key (trace_id, project_id)
    );
    create index trace_signals_disliked on trace_signals (project_id, trace_id) where thumbs_down > 0;

    -- The text index. A block lists some spans, and is written with them. Until a worker has indexed
    -- it, texts and terms are null and a search reads the spans themselves.
    create table text_blocks (
      id bigint primary key generated always as identity,
      project_id integer not null,
      created_at timestamptz not null default now(),
      -- Of the traces, not of the spans, since lists are ordered by those.
      oldest timestamptz not null,
      newest timestamptz not null,
      trace_ids text[] not null,
      span_ids text[] not null,
      texts text[],
      terms tsvector
    );
    create index text_blocks_by_term on text_blocks using gin (terms) where terms is not null;
    create index text_blocks_pending on text_blocks (project_id, id) where terms is null;
    -- It is several times faster than the default, but not every build has it.
    do $$ begin
      alter table text_blocks alter texts set compression lz4, alter terms set compression lz4;
    exception when feature_not_supported then null;
    end $$;

    -- Digests of what was erased, so that a resend is refused.
    create table tombstones (
      project_id integer not null,
      digest text collate "C" not null,
      erased_at timestamptz not null,
      primary key (project_id, digest)
    );

    -- The planner's statistics hold sample values, which would outlive an erasure.
    alter table traces alter input_preview set statistics 0, alter output_preview set statistics 0;
    alter table spans alter input_preview set statistics 0, alter output_preview set statistics 0,
      alter payload set statistics 0;
    alter table feedback alter comment set statistics 0;
    alter table session_feedback alter comment set statistics 0;
    alter table text_blocks alter texts set statistics 0, alter terms set statistics 0,
      alter trace_ids set statistics 0, alter span_ids set statistics 0;
  `.execute(db);
}
