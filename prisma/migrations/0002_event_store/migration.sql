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
  fetch_due_at timestamptz(3)
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000);

-- Only a task that is not purged has a context key.
CREATE INDEX heads_listed ON stream_heads (organization_id, state_at, id) WHERE context_key IS NOT NULL;
CREATE INDEX heads_by_context ON stream_heads (context_key) WHERE context_key IS NOT NULL;
CREATE INDEX heads_in_rare_states ON stream_heads (state, organization_id, state_at)
  WHERE state IN ('input-required', 'auth-required', 'failed', 'canceled', 'rejected');
CREATE INDEX heads_owed ON stream_heads (organization_id, least(run_due_at, fetch_due_at))
  WHERE least(run_due_at, fetch_due_at) IS NOT NULL;
CREATE INDEX heads_expiring ON stream_heads (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE changed_streams (
  id bigserial PRIMARY KEY,
  stream_ids uuid[]
);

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

-- The hot path is two functions, so that plans are cached behind any pooler. A plan made while a table is still small
-- would scan it for as long as it stays cached, so scans are ruled out.

-- Commits the appends that are at their expected version and whose message is new, and returns their places in the
-- batch. The others are left out without harm to the rest. A batch holds one append at most for a task, and one for a
-- message key.
CREATE FUNCTION append_tasks(
  ids uuid[], expected_versions integer[], heads_json json, context_keys bytea[], wrapped_keys bytea[], views bytea[],
  new_message_keys bytea[], fingerprints bytea[],
  event_places integer[], event_versions integer[], bodies text[], hashes text[], payloads bytea[],
  webhook_places integer[], webhook_numbers integer[], forget_ats timestamptz[], lease interval
) RETURNS integer[] LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
SET jit = off AS $$
DECLARE
  heads stream_heads[] := ARRAY(SELECT h FROM json_populate_recordset(NULL::stream_heads, heads_json) h);
  fresh integer[] := array_positions(expected_versions, 0);
  accepted integer[] := fresh;
  states_before text[];
  head stream_heads;
BEGIN
  -- Heads and then message keys, each in sorted order, so that two batches cannot deadlock.
  IF cardinality(fresh) < cardinality(ids) THEN
    DECLARE
      locked record;
    BEGIN
      FOR locked IN
        SELECT a.place::integer, h.state FROM unnest(ids, expected_versions) WITH ORDINALITY a(id, expected, place)
        JOIN stream_heads h ON h.id = a.id AND h.version = a.expected
        WHERE a.expected > 0 ORDER BY h.id FOR UPDATE OF h
      LOOP
        accepted := accepted || locked.place;
        states_before[locked.place] := locked.state;
      END LOOP;
    END;
  END IF;

  IF array_remove(new_message_keys, NULL) <> '{}' THEN
    WITH first_seen AS (
      INSERT INTO message_keys (key, task_id, fingerprint)
      SELECT new_message_keys[i], ids[i], fingerprints[i] FROM unnest(accepted) i
      WHERE new_message_keys[i] IS NOT NULL ORDER BY 1
      ON CONFLICT DO NOTHING RETURNING task_id)
    SELECT ARRAY(
      SELECT array_position(ids, task_id) FROM first_seen
      UNION ALL SELECT i FROM unnest(accepted) i WHERE new_message_keys[i] IS NULL)
    INTO accepted;
  END IF;

  WITH e AS (
    SELECT * FROM unnest(event_places, event_versions, bodies, hashes, payloads) e(i, version, body, hash, sealed)
    WHERE i = ANY (accepted)
  ), events AS (
    INSERT INTO task_events SELECT ids[i], version, body, decode(hash, 'hex') FROM e
  ), changed AS (
    INSERT INTO changed_streams (stream_ids) VALUES (ids)
  ), counts AS (
    INSERT INTO task_counts (organization_id, state, change)
    SELECT heads[i].organization_id, c.state, sum(c.change)
    FROM unnest(accepted) i, LATERAL (VALUES (heads[i].state, 1), (states_before[i], -1)) c(state, change)
    WHERE c.state IS NOT NULL GROUP BY 1, 2 HAVING sum(c.change) <> 0
  )
  INSERT INTO task_payloads SELECT ids[i], version, sealed FROM e WHERE sealed IS NOT NULL;

  IF fresh <> '{}' THEN
    WITH keys AS (
      INSERT INTO task_keys SELECT ids[i], wrapped_keys[i] FROM unnest(fresh) i WHERE i = ANY (accepted))
    INSERT INTO stream_heads
    SELECT a.id, a.organization_id, a.workspace_id, a.version, a.hash, a.state, a.state_at, context_keys[a.ordinality],
      a.expires_at, a.run_step, CASE WHEN a.run_step IS NOT NULL THEN now() + lease END,
      a.fetch_step, CASE WHEN a.fetch_step IS NOT NULL THEN now() + lease END
    FROM unnest(heads) WITH ORDINALITY a WHERE a.ordinality = ANY (accepted) AND expected_versions[a.ordinality] = 0;
  END IF;

  IF states_before IS NOT NULL THEN
    UPDATE stream_heads h SET
      version = a.version, hash = a.hash, state = a.state, state_at = a.state_at, expires_at = a.expires_at,
      context_key = CASE WHEN a.state <> 'purged' THEN h.context_key END,
      run_step = a.run_step, fetch_step = a.fetch_step,
      -- A step that goes on keeps its deadline.
      run_due_at = CASE WHEN h.run_step = a.run_step THEN h.run_due_at WHEN a.run_step IS NOT NULL THEN now() + lease END,
      fetch_due_at = CASE WHEN h.fetch_step = a.fetch_step THEN h.fetch_due_at WHEN a.fetch_step IS NOT NULL THEN now() + lease END
    FROM unnest(heads) WITH ORDINALITY a
    WHERE h.id = a.id AND a.ordinality = ANY (accepted) AND expected_versions[a.ordinality] > 0;
  END IF;

  IF array_remove(views, NULL) <> '{}' THEN
    INSERT INTO task_views SELECT ids[i], heads[i].version, views[i] FROM unnest(accepted) i WHERE views[i] IS NOT NULL
    ON CONFLICT (task_id) DO UPDATE SET version = excluded.version, sealed = excluded.sealed;
  END IF;

  IF webhook_places <> '{}' THEN
    INSERT INTO webhook_cursors AS w (task_id, number, organization_id, delivered, target, due_at)
    SELECT ids[i], number, heads[i].organization_id, least(number, expected_versions[i]), heads[i].version, now() + lease
    FROM unnest(webhook_places, webhook_numbers) owed(i, number) WHERE i = ANY (accepted)
    ON CONFLICT (task_id, number) DO UPDATE SET target = excluded.target, due_at = coalesce(w.due_at, excluded.due_at);
  END IF;

  FOREACH head IN ARRAY heads LOOP
    CONTINUE WHEN head.state <> 'purged' OR array_position(ids, head.id) <> ALL (accepted);
    DELETE FROM task_keys WHERE task_id = head.id;
    DELETE FROM task_payloads WHERE task_id = head.id;
    DELETE FROM task_views WHERE task_id = head.id;
    DELETE FROM webhook_cursors WHERE task_id = head.id;
    UPDATE blob_owners SET check_at = now() WHERE task_id = head.id;
    UPDATE message_keys SET fingerprint = NULL, forget_at = forget_ats[array_position(ids, head.id)] WHERE task_id = head.id;
  END LOOP;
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
