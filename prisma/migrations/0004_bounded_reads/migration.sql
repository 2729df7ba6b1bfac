-- Read models now refer to large content and no longer hold it. Each is made anew from the log when it is needed.
TRUNCATE task_views;

-- Each task's read model and the events after it, from one snapshot. Payloads past `max_bytes` in all are left out.
DROP FUNCTION load_tasks;
CREATE FUNCTION load_tasks(ids uuid[], max_bytes integer)
RETURNS TABLE (id uuid, hash text, wrapped_key bytea, view bytea, tail json)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT h.id, encode(h.hash, 'hex'), k.wrapped, v.sealed, CASE WHEN v.version IS DISTINCT FROM h.version THEN (
    SELECT json_agg(
      json_build_array(t.body, CASE WHEN t.so_far <= max_bytes THEN encode(t.sealed, 'hex') END, octet_length(t.sealed))
      ORDER BY t.version)
    FROM (
      SELECT e.version, e.body, p.sealed, sum(octet_length(p.sealed)) OVER (ORDER BY e.version ROWS UNBOUNDED PRECEDING) AS so_far
      FROM task_events e LEFT JOIN task_payloads p ON p.task_id = e.stream_id AND p.version = e.version
      WHERE e.stream_id = h.id AND e.version > coalesce(v.version, 0)) t) END
  FROM stream_heads h LEFT JOIN task_keys k ON k.task_id = h.id LEFT JOIN task_views v ON v.task_id = h.id
  WHERE h.id = ANY (ids) AND h.state IS NOT NULL;
END $$;

-- Finds a context's latest tasks without passing over the others.
DROP INDEX heads_by_context;
CREATE INDEX heads_by_context ON stream_heads (context_key, id) WHERE context_key IS NOT NULL;

CREATE TABLE shared_policies (
  id text PRIMARY KEY,
  organization_id uuid NOT NULL,
  sealed bytea NOT NULL,
  used_at timestamptz(3) NOT NULL
);

-- Ciphertext does not compress.
ALTER TABLE shared_policies ALTER sealed SET STORAGE EXTERNAL;
ALTER TABLE environments ALTER policy SET STORAGE EXTERNAL;
