ALTER TABLE workspaces ADD COLUMN archived boolean NOT NULL DEFAULT false;
ALTER TABLE environments ADD COLUMN archived boolean NOT NULL DEFAULT false, ADD COLUMN revision integer NOT NULL DEFAULT 1;
ALTER TABLE users ADD COLUMN revision integer NOT NULL DEFAULT 1;

CREATE TABLE purged_outcomes (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  organization_id uuid NOT NULL,
  state text NOT NULL,
  state_at timestamptz(3) NOT NULL
);
CREATE INDEX purged_outcomes_listed ON purged_outcomes (organization_id, state_at);

-- A task that is erased before its end is canceled in the same commit.
CREATE FUNCTION keep_outcome() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF OLD.state IN ('completed', 'failed', 'canceled', 'rejected') THEN
    INSERT INTO purged_outcomes (organization_id, state, state_at) VALUES (OLD.organization_id, OLD.state, OLD.state_at);
  ELSE
    INSERT INTO purged_outcomes (organization_id, state, state_at) VALUES (OLD.organization_id, 'canceled', NEW.state_at);
  END IF;
  RETURN NULL;
END $$;

CREATE TRIGGER keep_outcome AFTER UPDATE OF state ON stream_heads
  FOR EACH ROW WHEN (NEW.state = 'purged' AND OLD.state <> 'purged') EXECUTE FUNCTION keep_outcome();
