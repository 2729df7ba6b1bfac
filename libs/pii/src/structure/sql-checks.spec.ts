import { redact } from '../plain-text';

it.each([
  "tier text CHECK (tier IN ('Silver','Ann Lee'))",
  "tier text, CONSTRAINT c CHECK (((tier)::text = ANY (ARRAY['Silver'::text, 'Ann Lee'::text])))",
])("gives a check's values the rule of its column: %s", (column) => {
  const dump = `CREATE TABLE t (${column}, mail text DEFAULT 'ana@example.com');\nINSERT INTO t (tier) VALUES ('Silver');`;
  const { text } = redact(dump, { policy: { action: 'label', fields: { tier: 'keep' } } });
  expect(text).toBe(dump.replace('ana@example.com', '[EMAIL_ADDRESS]'));
});
