/** Loaded into the process that will be killed. It notes in a file whether a write is under way. */
import { openSync, writeSync } from 'node:fs';
import { Connection } from '../../db/sqlite/connection.ts';

const { KILL_MARKER = '', KILL_SABOTAGE } = process.env;
const marker = openSync(KILL_MARKER, 'w');
const { write: soundWrite } = Connection.prototype;
const holdingBack = new WeakSet<Connection>();

type Write = <Result>(this: Connection, work: () => Result) => Result;

/** Faults that the harness must catch, or its verdict means nothing. */
const SABOTAGE = {
  'acknowledge-early'(work) {
    if (!holdingBack.has(this)) this.script('BEGIN');
    holdingBack.add(this);
    return work();
  },
  'no-transactions': (work) => work(),
} satisfies Record<string, Write>;

export type Sabotage = keyof typeof SABOTAGE;

const write: Write = SABOTAGE[KILL_SABOTAGE as Sabotage] ?? soundWrite;
let depth = 0;

Connection.prototype.write = function <Result>(work: () => Result): Result {
  if (depth++ === 0) writeSync(marker, '1', 0);
  try {
    return write.call<Connection, [() => Result], Result>(this, work);
  } finally {
    if (--depth === 0) writeSync(marker, '0', 0);
  }
};
