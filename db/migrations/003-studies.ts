export const studiesSchema = `
CREATE INDEX standings_outdated ON standings (rater) WHERE outdated;

-- The rater whose label gave a gold item its answers, and who is therefore not marked on it.
ALTER TABLE gold_origins ADD COLUMN author TEXT;
`;
