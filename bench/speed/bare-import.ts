import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import Database from 'better-sqlite3';

const BATCH = 1000;

/** The least that any import must do, with the same durability: no ids, checks or indexes. */
export async function parseAndInsert(logs: string, path: string): Promise<void> {
  const db = new Database(path);
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE logs (task, record)');
  const insert = db.prepare('INSERT INTO logs VALUES (?, ?)');
  const commit = db.transaction((lines: string[]) => {
    for (const line of lines) insert.run(JSON.parse(line).task, line);
  });
  const batch: string[] = [];
  for await (const line of createInterface(createReadStream(logs))) {
    if (batch.push(line) === BATCH) commit(batch.splice(0));
  }
  commit(batch);
  db.close();
}
