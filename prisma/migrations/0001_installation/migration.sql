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
