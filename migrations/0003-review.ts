import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- Traces whose item is out of date. Writers only append here, so they wait for nobody.
    create table review_changes (
      project_id integer not null,
      trace_id text collate "C" not null,
      id uuid not null default gen_random_uuid(),
      primary key (project_id, trace_id, id)
    );

    -- It is in the queue while it has a reason and no closure.
    create table review_items (
      project_id integer not null,
      trace_id text collate "C" not null,
      -- Minus the severity, so that the queue's whole order is ascending. 0 when there is no reason.
      rank integer not null,
      -- Copied from the trace, with '' for none.
      timestamp timestamptz not null,
      feature text collate "C" not null,
      prompt_version text collate "C" not null,
      complaints json not null,
      -- Shared by the regenerated answers to one question in one session.
      attempt text collate "C",
      regenerations integer not null,
      group_id uuid,
      -- Of the text by which it was grouped.
      fingerprint text,
      -- Only a group's founder has one.
      sketch text,
      -- The first open item among those of its group, rank and prompt version.
      leads boolean not null default false,
      -- Names the act that closed it. Dismissal and promotion look alike, so nothing marks the source of a sealed case.
      closure uuid,
      primary key (trace_id, project_id)
    );
    create index review_items_open on review_items (project_id, rank, timestamp, trace_id)
      include (feature, prompt_version) where closure is null and rank < 0;
    create index review_items_leading on review_items (project_id, rank, timestamp, trace_id) where leads;
    create index review_items_by_group on review_items (project_id, group_id, rank, prompt_version, timestamp, trace_id)
      where closure is null and rank < 0;
    create index review_items_leading_by_group on review_items (project_id, group_id) where leads;
    create index review_items_by_attempt on review_items (project_id, attempt) where attempt is not null;
    create index review_items_by_closure on review_items (project_id, closure) where closure is not null;
    alter table review_items alter sketch set statistics 0, alter fingerprint set statistics 0;

    -- Hashes under which a group's founder is found by similar texts.
    create table review_bands (
      project_id integer not null,
      trace_id text collate "C" not null,
      band integer not null,
      primary key (trace_id, project_id, band)
    );
    create index review_bands_by_band on review_bands (project_id, band);

    create table review_claims (
      project_id integer not null,
      trace_id text collate "C" not null,
      holder text not null,
      expires_at timestamptz not null,
      primary key (trace_id, project_id)
    );

    -- For the sampler.
    create index trace_signals_liked on trace_signals (project_id, trace_id) where thumbs_up > 0 and thumbs_down = 0;
  `.execute(db);
}
