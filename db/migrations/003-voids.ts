export const voidsSchema = `
-- The ratings of a label that its rater voided as a slip, as they would otherwise have counted.
ALTER TABLE standings ADD COLUMN voided TEXT;
CREATE INDEX standings_voided ON standings (item) WHERE voided IS NOT NULL;
`;
