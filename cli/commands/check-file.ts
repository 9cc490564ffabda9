import { CHECKS, type IntegrityCheck, isRepairable } from '../../core/contract/backups.ts';
import type { Client } from '../../core/contract/index.ts';
import { EXIT, print, printJson, tell } from '../terminal.ts';

const STATES = { passed: 'PASS', failed: 'FAIL', skipped: 'SKIPPED' };

function describe({ name, state, faults }: IntegrityCheck): string {
  const indented = faults.map((fault) => `\n           ${fault}`);
  return `${STATES[state].padEnd(11)}${CHECKS[name]}${indented.join('')}`;
}

async function advise(call: Client, study: string, checks: IntegrityCheck[]): Promise<string> {
  if (checks.every((check) => check.state !== 'failed' || isRepairable(check))) {
    return 'No label is lost. Run this again with --repair to rebuild what failed.';
  }
  const { folder, backups } = await call('backups.list', { study });
  const [newest] = backups;
  const mending = checks.some(({ name, state }) => name === 'contents' && state === 'failed')
    ? 'Importing its log again mends a damaged transcript or image. '
    : '';
  const restoring = newest
    ? `Keep this file. Its newest backup is "${newest.name}" in ${folder}, and a copy of that is a study.`
    : 'Keep this file. This computer has no backup of it.';
  return mending + restoring;
}

/** `concord check` with no requirement: is the file itself sound? */
export async function checkFile(
  call: Client,
  study: string,
  { json, repair }: { json?: boolean; repair?: boolean },
): Promise<void> {
  let found = await call('backups.check', { study });
  if (repair && found.checks.some(isRepairable)) {
    await call('backups.repair', { study });
    tell('Rebuilt the current labels and the search index.');
    found = await call('backups.check', { study });
  }
  if (json) printJson(found);
  else print(found.checks.map(describe).join('\n'));
  if (found.ok) return;
  tell(await advise(call, study, found.checks));
  process.exitCode = EXIT.rejectedOrFailed;
}
