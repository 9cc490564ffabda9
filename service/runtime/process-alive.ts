import { systemCodeOf } from '../../core/util/errors.ts';

export function isProcessAlive(pid: number): boolean {
  try {
    // Signal 0 is never delivered. It only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === 'EPERM';
  }
}
