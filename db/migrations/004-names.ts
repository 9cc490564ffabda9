import { tally } from './002-speed.ts';

export const namesSchema = `
ALTER TABLE standings RENAME TO label_states;
ALTER TABLE seats RENAME TO queue_positions;
ALTER TABLE packet_traffic RENAME TO packet_transfers;
ALTER TABLE queues RENAME COLUMN tells TO reveals;

-- Made anew, because renaming a table makes SQLite rewrite "excluded.n" in the triggers that fill it.
DROP TRIGGER standings_insert_standing_counts;
DROP TRIGGER standings_delete_standing_counts;
DROP TRIGGER standings_update_standing_counts;
DROP TABLE standing_counts;
CREATE TABLE label_state_counts (
  rater TEXT, role TEXT, state TEXT, n INTEGER NOT NULL, PRIMARY KEY (rater, role, state)
) STRICT, WITHOUT ROWID;
INSERT INTO label_state_counts SELECT rater, role, state, count(*) FROM label_states GROUP BY 1, 2, 3;
${tally('label_state_counts', 'label_states', 'rater, role, state', (row) => `SELECT ${row}.rater, ${row}.role, ${row}.state`)}
`;
