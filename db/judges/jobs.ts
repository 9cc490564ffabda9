import type { Completion } from '../../core/judges/llm/completion.ts';
import type { Connection } from '../sqlite/connection.ts';

export function readCall(db: Connection, item: number, request: string): Completion | undefined {
  const row = db.get<{ completion: string }>(
    'SELECT completion FROM judge_calls WHERE item = ? AND request = ?',
    item,
    request,
  );
  return row && JSON.parse(row.completion);
}

export function storeCall(db: Connection, item: number, request: string, completion: Completion) {
  db.run(
    'INSERT INTO judge_calls VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
    ...[item, request, JSON.stringify(completion)],
  );
}

export function dropCall(db: Connection, item: number, request: string): void {
  db.run('DELETE FROM judge_calls WHERE item = ? AND request = ?', item, request);
}
