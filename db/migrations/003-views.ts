export const viewsSchema = `
-- The view that was last removed or saved over. The window may not have been shown its settings.
CREATE TABLE replaced_view (
  name     TEXT PRIMARY KEY,
  settings TEXT NOT NULL
) STRICT;
`;
