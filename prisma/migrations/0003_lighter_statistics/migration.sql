-- No plan gains from statistics on content, or from a large sample of a table that is only read by key. Gathering
-- them competes with the tasks whenever a table has grown by a tenth.
ALTER TABLE task_events
  ALTER stream_id SET STATISTICS 3, ALTER version SET STATISTICS 3, ALTER body SET STATISTICS 0, ALTER hash SET STATISTICS 0;
ALTER TABLE task_payloads ALTER task_id SET STATISTICS 3, ALTER version SET STATISTICS 3, ALTER sealed SET STATISTICS 0;
ALTER TABLE task_views ALTER task_id SET STATISTICS 3, ALTER version SET STATISTICS 0, ALTER sealed SET STATISTICS 0;
ALTER TABLE task_keys ALTER task_id SET STATISTICS 3, ALTER wrapped SET STATISTICS 0;
ALTER TABLE message_keys
  ALTER key SET STATISTICS 3, ALTER task_id SET STATISTICS 3, ALTER fingerprint SET STATISTICS 0, ALTER forget_at SET STATISTICS 3;
ALTER TABLE stream_heads
  ALTER hash SET STATISTICS 0, ALTER run_step SET STATISTICS 0, ALTER fetch_step SET STATISTICS 0;
ALTER TABLE changed_streams ALTER id SET STATISTICS 3, ALTER stream_ids SET STATISTICS 0;
