import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table projects (
      id integer primary key generated always as identity,
      name text not null,
      is_default boolean not null default false,
      -- Keys the hashes behind redaction placeholders and dataset splits.
      secret bytea not null,
      settings json not null,
      created_at timestamptz not null default now()
    );
    create unique index projects_one_default on projects (is_default) where is_default;

    -- Long or recurring work for a project, which any worker carries on in small steps.
    create table chores (
      project_id integer not null references projects,
      kind text not null,
      due_at timestamptz not null,
      progress json,
      primary key (project_id, kind)
    );

    create table users (
      id uuid primary key default gen_random_uuid(),
      name text not null,
      -- In lower case. It is a name to sign in with, and nothing is sent to it. The owner has none.
      email text unique,
      password_hash text,
      -- Who they are to the OpenID provider. An address can pass to someone else, and a subject cannot.
      oidc_issuer text,
      oidc_subject text,
      -- Whoever can read the server's output signs in as this user.
      is_owner boolean not null default false,
      created_at timestamptz not null default now()
    );
    create unique index users_by_identity on users (oidc_issuer, oidc_subject);
    create unique index users_one_owner on users (is_owner) where is_owner;

    create table members (
      project_id integer not null references projects,
      user_id uuid not null references users on delete cascade,
      role text not null check (role in ('viewer', 'reviewer', 'admin')),
      primary key (project_id, user_id)
    );

    create table api_keys (
      id uuid primary key default gen_random_uuid(),
      project_id integer not null references projects,
      name text not null,
      scope text not null check (scope in ('feedback', 'ingest', 'developer', 'release', 'admin')),
      prefix text not null,
      key_hash text not null unique,
      created_by text not null,
      created_at timestamptz not null default now(),
      revoked_at timestamptz
    );

    create table sign_in_links (
      token_hash text primary key,
      user_id uuid not null references users on delete cascade,
      expires_at timestamptz not null
    );

    create table invitations (
      id uuid primary key default gen_random_uuid(),
      project_id integer not null references projects,
      email text not null,
      role text not null check (role in ('viewer', 'reviewer', 'admin')),
      token_hash text not null unique,
      issued_by text not null,
      expires_at timestamptz not null,
      unique (project_id, email)
    );

    create table password_resets (
      user_id uuid primary key references users on delete cascade,
      token_hash text not null unique,
      -- The user's projects when it was issued. It is void once they have joined another.
      project_ids integer[] not null,
      issued_by text not null,
      expires_at timestamptz not null
    );

    -- How much of a limit is used, by a digest of whom it limits. It lasts minutes, and is not worth a sync of the disk.
    create unlogged table allowances (
      digest text primary key,
      used bigint not null,
      expires_at timestamptz not null
    );
    create index allowances_by_expiry on allowances (expires_at);

    create table sessions (
      token_hash text primary key,
      user_id uuid references users on delete cascade,
      -- A session opened with a key ends when that key does.
      key_hash text,
      expires_at timestamptz not null,
      check ((user_id is null) <> (key_hash is null))
    );

    create table audit_log (
      project_id integer not null references projects,
      id bigint generated always as identity,
      at timestamptz not null default now(),
      actor text not null,
      action text not null,
      details json not null,
      primary key (project_id, id)
    );
  `.execute(db);
}
