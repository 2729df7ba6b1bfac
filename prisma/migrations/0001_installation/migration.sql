CREATE TABLE installation_keys (
  name text PRIMARY KEY,
  wrapped bytea NOT NULL
);

CREATE TABLE installation_facts (
  name text PRIMARY KEY,
  value text NOT NULL
);

CREATE TABLE organizations (
  id uuid PRIMARY KEY,
  name text NOT NULL,
  api_enabled boolean NOT NULL DEFAULT true,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE workspaces (
  id uuid PRIMARY KEY,
  organization_id uuid NOT NULL REFERENCES organizations ON UPDATE CASCADE ON DELETE RESTRICT,
  name text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON workspaces (organization_id);

CREATE TABLE environments (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL REFERENCES workspaces ON UPDATE CASCADE ON DELETE RESTRICT,
  name text NOT NULL,
  default_skill text,
  policy bytea,
  delegate bytea,
  locked boolean NOT NULL DEFAULT false,
  ttl_hours double precision,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON environments (workspace_id);

CREATE TABLE api_keys (
  id uuid PRIMARY KEY,
  organization_id uuid NOT NULL REFERENCES organizations ON UPDATE CASCADE ON DELETE RESTRICT,
  name text NOT NULL,
  secret_hash text NOT NULL UNIQUE,
  scopes text[],
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  last_used_at timestamptz(3),
  revoked_at timestamptz(3)
);
CREATE INDEX ON api_keys (organization_id);

CREATE TABLE users (
  id uuid PRIMARY KEY,
  organization_id uuid NOT NULL REFERENCES organizations ON UPDATE CASCADE ON DELETE RESTRICT,
  email text NOT NULL,
  password_hash text NOT NULL,
  scopes text[],
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  revoked_at timestamptz(3)
);
CREATE INDEX ON users (organization_id);
CREATE UNIQUE INDEX ON users (email, organization_id) WHERE revoked_at IS NULL;

CREATE TABLE sessions (
  secret_hash text PRIMARY KEY,
  user_id uuid NOT NULL REFERENCES users ON UPDATE CASCADE ON DELETE RESTRICT,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX ON sessions (user_id);
CREATE INDEX ON sessions (expires_at);

CREATE TABLE sign_in_failures (
  key bytea PRIMARY KEY,
  count integer NOT NULL,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX ON sign_in_failures (expires_at);

CREATE TABLE oauth_clients (
  id uuid PRIMARY KEY,
  organization_id uuid NOT NULL REFERENCES organizations ON UPDATE CASCADE ON DELETE RESTRICT,
  name text NOT NULL,
  secret_hash text NOT NULL,
  redirect_uris text[],
  grants text[],
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  revoked_at timestamptz(3)
);
CREATE INDEX ON oauth_clients (organization_id);

CREATE TABLE oauth_records (
  id_hash text PRIMARY KEY,
  kind text NOT NULL,
  sealed bytea NOT NULL,
  client_id uuid REFERENCES oauth_clients ON UPDATE CASCADE ON DELETE SET NULL,
  user_id uuid REFERENCES users ON UPDATE CASCADE ON DELETE SET NULL,
  grant_hash text,
  consumed boolean NOT NULL DEFAULT false,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX ON oauth_records (user_id);
CREATE INDEX ON oauth_records (grant_hash);
CREATE INDEX ON oauth_records (expires_at);
