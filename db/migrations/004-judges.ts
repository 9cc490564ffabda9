export const archivedJudgesSchema = `
CREATE TABLE archived_judges (judge TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
`;
