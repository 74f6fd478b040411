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
      -- When the first version was saved.
      added_at timestamptz not null,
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
      -- The first to have read this version.
      read_by text,
      -- From this revision on, release checks leave this sealed case out: its input is in the dev split, or it is a copy.
      set_aside_from integer,
      primary key (dataset_id, case_id, from_revision)
    );
    create unique index cases_current on cases (dataset_id, case_id) where until_revision is null;
    create index cases_by_input on cases (input_hash, dataset_id) where until_revision is null;
    create index cases_by_source on cases (source_trace_id) where source_trace_id is not null;

    create table prompt_versions (
      project_id integer not null references projects,
      name text collate "C" not null,
      version text collate "C" not null,
      messages json not null,
      provider text,
      model text not null,
      params json not null,
      author text not null,
      created_at timestamptz not null default now(),
      primary key (project_id, name, version)
    );

    -- A label points where its last move left it. A move to no version removes it.
    create table prompt_label_moves (
      id bigint primary key generated always as identity,
      project_id integer not null references projects,
      name text collate "C" not null,
      label text collate "C" not null,
      version text collate "C",
      previous_version text collate "C",
      author text not null,
      created_at timestamptz not null default now(),
      foreign key (project_id, name, version) references prompt_versions
    );
    create index prompt_label_moves_by_label on prompt_label_moves (project_id, name, label, id desc);
  `.execute(db);
}
