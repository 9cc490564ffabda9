import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Dispatch } from '../../core/contract/index.ts';
import { outFolder } from '../../scripts/launcher/folders.js';

export const builtCli = join(outFolder, 'main/cli.js');

export interface Server {
  url: string;
  dispatch: Dispatch;
  /** Stops it, by default as Ctrl+C would. Resolves to its exit status. */
  close(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Runs the built command line with arguments that make it serve, and reads its address. */
export async function launchServer(args: string[], env: NodeJS.ProcessEnv): Promise<Server> {
  const child = spawn(process.execPath, [builtCli, ...args], { env: { ...process.env, ...env } });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const exited = once(child, 'close');
  const [url] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  if (typeof url !== 'string') throw new Error(`The server stopped: ${errors}`);
  return {
    url,
    async dispatch(method, params) {
      const body = JSON.stringify({ method, params: params ?? null });
      return (await fetch(`${url}api/call`, { method: 'POST', body })).json();
    },
    async close(signal = 'SIGINT') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
