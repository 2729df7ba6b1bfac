ALTER TABLE environments ADD COLUMN llm bytea;
