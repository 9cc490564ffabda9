/** A merge or a removal takes many commits. Its first adds a row here, and its last deletes it. */
export const unfinishedSchema = `
CREATE TABLE unfinished_removals (
  import INTEGER PRIMARY KEY REFERENCES imports ON DELETE CASCADE
) STRICT;

-- The label event that the merge adds last.
CREATE TABLE unfinished_merges (
  rater TEXT NOT NULL,
  item  TEXT NOT NULL,
  event TEXT NOT NULL,
  PRIMARY KEY (rater, item, event)
) STRICT, WITHOUT ROWID;
`;
