CREATE TABLE task_events (
  stream_id uuid,
  version integer,
  body text NOT NULL,
  hash bytea NOT NULL,
  PRIMARY KEY (stream_id, version)
);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON task_events
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE task_payloads (
  task_id uuid,
  version integer,
  sealed bytea NOT NULL,
  PRIMARY KEY (task_id, version)
);

CREATE TABLE task_keys (
  task_id uuid PRIMARY KEY,
  wrapped bytea NOT NULL
);

CREATE TABLE task_views (
  task_id uuid PRIMARY KEY,
  version integer NOT NULL,
  sealed bytea NOT NULL
);

-- Ciphertext does not compress.
ALTER TABLE task_payloads ALTER sealed SET STORAGE EXTERNAL;
ALTER TABLE task_views ALTER sealed SET STORAGE EXTERNAL;

CREATE TABLE stream_heads (
  id uuid PRIMARY KEY,
  organization_id uuid NOT NULL,
  workspace_id uuid,
  version integer NOT NULL,
  hash bytea NOT NULL,
  state text,
  state_at timestamptz(3) NOT NULL,
  context_key bytea,
  expires_at timestamptz(3),
  run_step jsonb,
  run_due_at timestamptz(3),
  fetch_step jsonb,
  fetch_due_at timestamptz(3),
  checkpointed boolean NOT NULL DEFAULT false
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000);

-- Only a task that is not purged has a context key.
CREATE INDEX heads_listed ON stream_heads (organization_id, state_at, id) WHERE context_key IS NOT NULL;
CREATE INDEX heads_by_context ON stream_heads (context_key) WHERE context_key IS NOT NULL;
CREATE INDEX heads_in_rare_states ON stream_heads (state, organization_id, state_at)
  WHERE state IN ('input-required', 'auth-required', 'failed', 'canceled', 'rejected');
CREATE INDEX heads_owed ON stream_heads (organization_id, least(run_due_at, fetch_due_at))
  WHERE least(run_due_at, fetch_due_at) IS NOT NULL;
CREATE INDEX heads_expiring ON stream_heads (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX heads_not_checkpointed ON stream_heads (id) WHERE NOT checkpointed;

CREATE TABLE task_counts (
  id bigserial PRIMARY KEY,
  organization_id uuid NOT NULL,
  state text NOT NULL,
  change integer NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
CREATE INDEX ON task_counts (organization_id);

CREATE TABLE message_keys (
  key bytea PRIMARY KEY,
  task_id uuid NOT NULL,
  fingerprint bytea,
  forget_at timestamptz(3)
);
CREATE INDEX ON message_keys (task_id);
CREATE INDEX message_keys_forgotten ON message_keys (forget_at) WHERE forget_at IS NOT NULL;

CREATE TABLE webhook_cursors (
  task_id uuid,
  number integer,
  organization_id uuid NOT NULL,
  delivered integer NOT NULL,
  target integer NOT NULL,
  lease integer NOT NULL DEFAULT 0,
  failures integer NOT NULL DEFAULT 0,
  failing_since timestamptz(3),
  busy_until timestamptz(3) NOT NULL DEFAULT '-infinity',
  due_at timestamptz(3),
  PRIMARY KEY (task_id, number)
);
CREATE INDEX webhooks_owed ON webhook_cursors (organization_id, due_at) WHERE due_at IS NOT NULL;

CREATE TABLE blob_owners (
  task_id uuid PRIMARY KEY,
  check_at timestamptz(3)
);
CREATE INDEX blob_owners_to_check ON blob_owners (check_at) WHERE check_at IS NOT NULL;

-- One task's share of a group commit.
CREATE TYPE task_append AS (
  id uuid,
  expected integer,
  organization_id uuid,
  workspace_id uuid,
  version integer,
  hash bytea,
  state text,
  state_at timestamptz,
  context_key bytea,
  expires_at timestamptz,
  run_step jsonb,
  fetch_step jsonb,
  wrapped_key bytea,
  view bytea,
  message_key bytea,
  fingerprint bytea,
  webhooks integer[],
  forget_at timestamptz
);

-- The hot path is two functions, so that plans are cached behind any pooler. A plan made while a table is still small
-- would scan it for as long as it stays cached, so scans are ruled out.

-- Commits the appends that are at their expected version and whose message is new, and returns their ids. The others
-- are left out without harm to the rest. A batch holds one append at most for a task, and one for a message key.
CREATE FUNCTION append_tasks(appends_json json, events_json json, lease interval) RETURNS uuid[] LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
SET jit = off AS $$
DECLARE
  appends task_append[] := ARRAY(SELECT a FROM json_populate_recordset(NULL::task_append, appends_json) a);
  unchanged uuid[];
  accepted uuid[];
  purged uuid[];
BEGIN
  -- Heads and then message keys, each in sorted order, so that two batches cannot deadlock.
  unchanged := ARRAY(
    SELECT h.id FROM unnest(appends) a JOIN stream_heads h ON h.id = a.id AND h.version = a.expected
    WHERE a.expected > 0 ORDER BY h.id FOR UPDATE OF h);

  WITH candidates AS (
    SELECT id, message_key, fingerprint FROM unnest(appends) WHERE expected = 0 OR id = ANY (unchanged)
  ), first_seen AS (
    INSERT INTO message_keys (key, task_id, fingerprint)
    SELECT message_key, id, fingerprint FROM candidates WHERE message_key IS NOT NULL ORDER BY message_key
    ON CONFLICT DO NOTHING RETURNING task_id
  )
  SELECT ARRAY(SELECT task_id FROM first_seen UNION ALL SELECT id FROM candidates WHERE message_key IS NULL)
  INTO accepted;

  WITH a AS (
    SELECT * FROM unnest(appends) WHERE id = ANY (accepted)
  ), e AS (
    SELECT * FROM json_to_recordset(events_json) AS (id uuid, version integer, body text, hash bytea, sealed bytea)
    WHERE id = ANY (accepted)
  ), events AS (
    INSERT INTO task_events SELECT id, version, body, hash FROM e
  ), payloads AS (
    INSERT INTO task_payloads SELECT id, version, sealed FROM e WHERE sealed IS NOT NULL
  ), keys AS (
    INSERT INTO task_keys SELECT id, wrapped_key FROM a WHERE wrapped_key IS NOT NULL
  ), views AS (
    INSERT INTO task_views SELECT id, version, view FROM a WHERE view IS NOT NULL
    ON CONFLICT (task_id) DO UPDATE SET version = excluded.version, sealed = excluded.sealed
  ), webhooks AS (
    INSERT INTO webhook_cursors AS w (task_id, number, organization_id, delivered, target, due_at)
    SELECT id, number, organization_id, least(number, expected), version, now() + lease FROM a, unnest(webhooks) number
    ON CONFLICT (task_id, number) DO UPDATE SET target = excluded.target, due_at = coalesce(w.due_at, excluded.due_at)
  ), counts AS (
    INSERT INTO task_counts (organization_id, state, change)
    SELECT organization_id, state, sum(change) FROM (
      SELECT organization_id, state, 1 AS change FROM a
      UNION ALL SELECT organization_id, state, -1 FROM stream_heads WHERE id = ANY (unchanged) AND id IN (SELECT unnest(accepted))
    ) changes GROUP BY organization_id, state HAVING sum(change) <> 0
  )
  INSERT INTO stream_heads AS h
  SELECT id, organization_id, workspace_id, version, hash, state, state_at, context_key, expires_at,
    run_step, CASE WHEN run_step IS NOT NULL THEN now() + lease END,
    fetch_step, CASE WHEN fetch_step IS NOT NULL THEN now() + lease END
  FROM a
  ON CONFLICT (id) DO UPDATE SET
    version = excluded.version, hash = excluded.hash, state = excluded.state, state_at = excluded.state_at,
    context_key = excluded.context_key, expires_at = excluded.expires_at, checkpointed = false,
    run_step = excluded.run_step, fetch_step = excluded.fetch_step,
    -- A step that goes on keeps its deadline.
    run_due_at = CASE WHEN h.run_step = excluded.run_step THEN h.run_due_at ELSE excluded.run_due_at END,
    fetch_due_at = CASE WHEN h.fetch_step = excluded.fetch_step THEN h.fetch_due_at ELSE excluded.fetch_due_at END;

  purged := ARRAY(SELECT id FROM unnest(appends) WHERE state = 'purged' AND id = ANY (accepted));
  IF purged <> '{}' THEN
    DELETE FROM task_keys WHERE task_id = ANY (purged);
    DELETE FROM task_payloads WHERE task_id = ANY (purged);
    DELETE FROM task_views WHERE task_id = ANY (purged);
    DELETE FROM webhook_cursors WHERE task_id = ANY (purged);
    UPDATE blob_owners SET check_at = now() WHERE task_id = ANY (purged);
    UPDATE message_keys m SET fingerprint = NULL, forget_at = a.forget_at
    FROM unnest(appends) a WHERE m.task_id = a.id AND a.id = ANY (purged);
  END IF;
  RETURN accepted;
END $$;

-- Each task's read model and the events after it, from one snapshot.
CREATE FUNCTION load_tasks(ids uuid[]) RETURNS TABLE (id uuid, hash text, wrapped_key bytea, view bytea, tail json)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT h.id, encode(h.hash, 'hex'), k.wrapped, v.sealed, CASE WHEN v.version IS DISTINCT FROM h.version THEN (
    SELECT json_agg(json_build_array(e.body, encode(p.sealed, 'hex')) ORDER BY e.version)
    FROM task_events e LEFT JOIN task_payloads p ON p.task_id = e.stream_id AND p.version = e.version
    WHERE e.stream_id = h.id AND e.version > coalesce(v.version, 0)) END
  FROM stream_heads h LEFT JOIN task_keys k ON k.task_id = h.id LEFT JOIN task_views v ON v.task_id = h.id
  WHERE h.id = ANY (ids) AND h.state IS NOT NULL;
END $$;

CREATE TABLE checkpoints (
  number integer PRIMARY KEY,
  body text NOT NULL,
  signature bytea NOT NULL
);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON checkpoints
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
