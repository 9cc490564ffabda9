/** A real service in a process of its own, for tests that kill it, limit it or race it. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createClient } from '../core/contract/client.ts';
import type { Outcome } from '../core/util/errors.ts';

const STOPPED: Outcome<never> = {
  ok: false,
  error: { code: 'unavailable', message: 'The process has ended.' },
};
const NOBODY = 65_534;

interface Conditions {
  /** In the shell's blocks, of 512 or 1,024 bytes. A write beyond it fails, as on a full disk. */
  fileSizeLimit?: number;
  /** Root may write anything, so it gives way to a user for whom permissions hold. */
  unprivileged?: boolean;
  /** A module to run first, which can read `env`. */
  preload?: string;
  env?: Record<string, string>;
}

export async function startService(home: string, conditions: Conditions = {}) {
  const { fileSizeLimit, unprivileged, preload, env } = conditions;
  const node = [process.execPath, ...(preload ? ['--import', preload] : []), import.meta.filename];
  const limit = fileSizeLimit ? ['sh', '-c', `ulimit -f ${fileSizeLimit}; exec "$@"`, 'sh'] : [];
  const [program = '', ...rest] = [...limit, ...node, ...(unprivileged ? ['unprivileged'] : [])];
  const child = spawn(program, rest, {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, ...env, CONCORD_HOME: home },
  });
  const ended = once(child, 'close').then(() => STOPPED);
  if ((await Promise.race([once(child, 'message'), ended])) === STOPPED) {
    throw new Error('The service did not start.');
  }
  const replies: ((outcome: Outcome<unknown>) => void)[] = [];
  child.on('message', ([id, outcome]: [number, Outcome<unknown>]) => replies[id]?.(outcome));

  return {
    call: createClient((method, params) => {
      const reply = new Promise<Outcome<unknown>>((resolve) => {
        child.send([replies.push(resolve) - 1, method, params], () => {});
      });
      return Promise.race([reply, ended]);
    }),
    async kill() {
      child.kill('SIGKILL');
      await ended;
    },
    async close() {
      child.send('close', () => {});
      await ended;
    },
  };
}

async function host(): Promise<void> {
  const service = (await import('./index.ts')).createService();
  if (process.argv.includes('unprivileged') && process.getuid?.() === 0) {
    // SQLite loads on first use, and may be somewhere that only root can read.
    new (await import('../db/sqlite/connection.ts')).Connection(':memory:').close();
    process.setuid?.(NOBODY);
  }
  process.on('message', async (message: 'close' | [number, string, unknown]) => {
    if (message === 'close') return service.close().then(() => process.exit());
    const [id, method, params] = message;
    process.send?.([id, await service.dispatch(method, params)]);
  });
  process.send?.('ready');
}

if (process.argv[1] === import.meta.filename) await host();
