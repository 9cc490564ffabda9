export const runsSchema = `
-- 'finished', 'early' or 'error'. Null for an item with no transcript.
ALTER TABLE items ADD COLUMN ending TEXT;
UPDATE items SET ending = (SELECT ending_of(format, record, steps) FROM transcripts WHERE item = key);
`;
