/** For a row of some table, the SQL that selects the rows of a tally which it counts towards. */
type Towards = (row: string) => string;

/**
 * Keeps a table of counts in step with `source`, whoever writes to it. `INSERT OR REPLACE` would
 * miscount, since it fires no trigger for the row that it removes.
 */
export function tally(table: string, source: string, watched: string, towards: Towards): string {
  const add = (row: string, by: number) =>
    `INSERT INTO ${table} SELECT *, ${by} FROM (${towards(row)}) WHERE true
     ON CONFLICT DO UPDATE SET n = n + excluded.n;`;
  // An empty row would keep a name in the file after all of its work had gone.
  const remove = `${add('OLD', -1)} DELETE FROM ${table} WHERE n = 0;`;
  const on = (name: string, change: string, body: string) =>
    `CREATE TRIGGER ${source}_${name}_${table} AFTER ${change} ON ${source} BEGIN ${body} END;`;
  return [
    on('insert', 'INSERT', add('NEW', 1)),
    on('delete', 'DELETE', remove),
    on('update', `UPDATE OF ${watched}`, add('NEW', 1) + remove),
  ].join('\n');
}

const DONE = (row: string) => `${row}.role = 'rating' AND NOT ${row}.outdated`;

const tallies = `
-- What every key press or change of screen would otherwise have to count.
CREATE TABLE verdict_counts (
  judge TEXT, version TEXT, n INTEGER NOT NULL, PRIMARY KEY (judge, version)
) STRICT, WITHOUT ROWID;
INSERT INTO verdict_counts SELECT judge, version, count(*) FROM verdicts GROUP BY 1, 2;
${tally('verdict_counts', 'verdicts', 'judge, version', (row) => `SELECT ${row}.judge, ${row}.version`)}

CREATE TABLE standing_counts (
  rater TEXT, role TEXT, state TEXT, n INTEGER NOT NULL, PRIMARY KEY (rater, role, state)
) STRICT, WITHOUT ROWID;
INSERT INTO standing_counts SELECT rater, role, state, count(*) FROM standings GROUP BY 1, 2, 3;
${tally('standing_counts', 'standings', 'rater, role, state', (row) => `SELECT ${row}.rater, ${row}.role, ${row}.state`)}

-- Each rater's standings on a queue's items. The state 'listed', of no rater, is the queue's size.
CREATE TABLE queue_counts (
  queue TEXT, rater TEXT, state TEXT, n INTEGER NOT NULL, PRIMARY KEY (queue, rater, state)
) STRICT, WITHOUT ROWID;
INSERT INTO queue_counts SELECT queue, '', 'listed', count(*) FROM queue_items GROUP BY 1;
INSERT INTO queue_counts SELECT queue, rater, state, count(*)
FROM standings JOIN queue_items USING (item) WHERE ${DONE('standings')} GROUP BY 1, 2, 3;
${tally(
  'queue_counts',
  'standings',
  'item, rater, role, state, outdated',
  (row) =>
    `SELECT queue, ${row}.rater, ${row}.state FROM queue_items WHERE item = ${row}.item AND ${DONE(row)}`,
)}
${tally(
  'queue_counts',
  'queue_items',
  'item, queue',
  (row) =>
    `SELECT ${row}.queue, '', 'listed' UNION ALL
     SELECT ${row}.queue, rater, state FROM standings WHERE item = ${row}.item AND ${DONE('standings')}`,
)}`;

const revisions = `
-- New rows show in a table's highest key, which also tells the Library just what to read again.
DROP TRIGGER items_insert_revises;
DROP TRIGGER label_events_insert_revises;
DROP TRIGGER verdicts_insert_revises;
DROP TRIGGER seats_insert_revises;
DROP TRIGGER seats_update_revises;
DROP TRIGGER seats_delete_revises;

-- These decide which verdicts may be measured.
${['judge_split', 'judge_versions', 'test_openings']
  .map(
    (table) => `CREATE TRIGGER ${table}_insert_revises AFTER INSERT ON ${table}
                BEGIN UPDATE revisions SET ratings = ratings + 1; END;`,
  )
  .join('\n')}

CREATE INDEX label_events_by_queue ON label_events (queue) WHERE queue IS NOT NULL;
CREATE INDEX standings_flagged ON standings (rater) WHERE flagged;`;

const search = `
-- The index now holds compounds too. It fills again in the background.
INSERT INTO search_index (search_index) VALUES ('delete-all');
DELETE FROM search_extracts;
UPDATE search_progress SET last_item = 0;`;

export const speedSchema = tallies + revisions + search;
