import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table judge_versions (
      project_id integer not null references projects,
      name text collate "C" not null,
      version integer not null,
      definition json not null,
      -- Of the definition and our own wording. Going back to an earlier one brings its version back.
      fingerprint text not null,
      author text not null,
      created_at timestamptz not null default now(),
      -- The one chosen last is the current one.
      chosen_at timestamptz not null default clock_timestamp(),
      primary key (project_id, name, version),
      unique (project_id, name, fingerprint)
    );

    -- The exact models that have answered for a version.
    create table judge_models (
      project_id integer not null,
      name text collate "C" not null,
      version integer not null,
      model text not null,
      first_seen_at timestamptz not null default clock_timestamp(),
      primary key (project_id, name, version, model),
      foreign key (project_id, name, version) references judge_versions
    );

    -- An output that people label for one judge.
    create table label_items (
      id uuid primary key default gen_random_uuid(),
      project_id integer not null references projects,
      judge text collate "C" not null,
      key text collate "C" not null,
      criterion text not null,
      input json not null,
      context json,
      output text not null,
      length integer not null,
      answer_model text,
      selection text not null,
      reserved boolean not null,
      -- What it was made from, for erasure.
      trace_id text collate "C",
      user_digests text[],
      dataset_id integer,
      case_id text collate "C",
      -- These three follow from its labels. Without a majority, human_pass is null.
      labellers integer not null default 0,
      human_pass boolean,
      labelled_at timestamptz,
      claimed_by text,
      claimed_until timestamptz,
      unique (project_id, judge, key)
    );
    create index label_items_by_trace on label_items (project_id, trace_id) where trace_id is not null;
    create index label_items_by_case on label_items (dataset_id, case_id) where dataset_id is not null;

    create table labels (
      item_id uuid not null references label_items on delete cascade,
      labeller text not null,
      -- Null where they could not tell.
      passed boolean,
      comment text,
      -- When it was first changed while the judge's verdict could be seen, and what it said until then.
      revised_at timestamptz,
      blind_passed boolean,
      created_at timestamptz not null default clock_timestamp(),
      primary key (item_id, labeller)
    );
    create index labels_revised on labels (item_id) where revised_at is not null;

    create table item_verdicts (
      item_id uuid not null references label_items on delete cascade,
      version integer not null,
      -- Null for a reply that could not be read.
      passed boolean,
      reasoning text not null,
      probability double precision,
      model text,
      primary key (item_id, version)
    );

    -- What monitors' judges said of production traces.
    create table trace_verdicts (
      project_id integer not null,
      trace_id text collate "C" not null,
      judge text collate "C" not null,
      version integer not null,
      passed boolean,
      reasoning text not null,
      probability double precision,
      model text,
      -- The order in which the labelling queue offers them.
      lot double precision not null default random(),
      judged_at timestamptz not null default now(),
      primary key (trace_id, project_id, judge)
    );
    create index trace_verdicts_by_lot on trace_verdicts (project_id, judge, passed, lot);

    -- The planner's statistics hold sample values, which would outlive an erasure.
    alter table label_items alter output set statistics 0;
    alter table labels alter comment set statistics 0;
    alter table item_verdicts alter reasoning set statistics 0;
    alter table trace_verdicts alter reasoning set statistics 0;
  `.execute(db);
}
