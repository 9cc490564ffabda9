import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** Starts a virtual display, on which this process opens its windows. Resolves to its stop. */
export async function startDisplay(xvfb: string): Promise<() => void> {
  const args = ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'];
  const server = spawn(xvfb, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await Promise.race([
    once(createInterface(server.stdout), 'line'),
    once(server, 'exit'),
  ]);
  if (typeof number !== 'string') throw new Error(`${xvfb} did not start.`);
  process.env.DISPLAY = `:${number}`;
  return () => server.kill();
}
