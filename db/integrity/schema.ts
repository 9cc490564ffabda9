/**
 * A trigger or view in a study from someone else could change its figures, or a label as it is
 * saved. So a file must have the schema that Concord's migrations give its format.
 */
import { ConcordError } from '../../core/util/errors.ts';
import { defineMigrationFunctions } from '../migrations/functions.ts';
import { Connection } from '../sqlite/connection.ts';

/** From a name such as `trigger "tally"` to its SQL. */
type Schema = Map<string, string>;

function readSchema(db: Connection): Schema {
  // What SQLite makes for itself, as for ANALYZE or the search index, differs between its versions.
  const rows = db.tuples<[string, string]>(
    `SELECT format('%s "%w"', type, name), iif(type = 'table' AND name GLOB 'search_index_*', '', sql)
     FROM main.sqlite_schema WHERE sql IS NOT NULL AND NOT (type = 'table' AND name GLOB 'sqlite_*')`,
  );
  return new Map(rows);
}

const SQL_TOKEN = /(?:'[^']*')+|(?:"[^"]*")+|--[^\n]*|\/\*.*?\*\/|\w+|[^ \t\r\n]/gs;

/**
 * `ALTER TABLE` edits stored SQL, and versions of SQLite differ in the spaces, comments and quotes
 * around names that they leave. None of those changes what it means.
 */
function tokensOf(sql = ''): string {
  const tokens = (sql.match(SQL_TOKEN) ?? []).filter((token) => !/^(--|\/\*)/.test(token));
  return tokens.map((token) => token.replace(/^"(\w+)"$/, '$1')).join(' ');
}

const expectedSchemas = new Map<string, Schema>();

function schemaAfter(migrations: readonly string[]): Schema {
  const sql = migrations.join('');
  const known = expectedSchemas.get(sql);
  if (known) return known;
  const db = new Connection(':memory:');
  defineMigrationFunctions(db);
  db.write(() => db.script(sql));
  const schema = readSchema(db);
  db.close();
  expectedSchemas.set(sql, schema);
  return schema;
}

/** `migrations` are those that the file says it has had. */
export function schemaFaults(db: Connection, migrations: readonly string[]): string[] {
  const [found, expected] = [readSchema(db), schemaAfter(migrations)];
  return [...new Set([...found.keys(), ...expected.keys()])].flatMap((name) => {
    if (!expected.has(name)) return `Its ${name} was not written by Concord`;
    if (!found.has(name)) return `Its ${name} is missing`;
    const [sql, wanted] = [found.get(name), expected.get(name)];
    return sql === wanted || tokensOf(sql) === tokensOf(wanted)
      ? []
      : `Its ${name} has been changed`;
  });
}

export function requireOwnSchema(db: Connection, migrations: readonly string[]): void {
  const [fault] = schemaFaults(db, migrations);
  if (fault === undefined) return;
  throw new ConcordError(
    'damaged',
    `${db.path} was left untouched. ${fault}. Undo that with the program that did it, or restore a backup.`,
  );
}
