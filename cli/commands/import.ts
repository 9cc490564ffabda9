import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { describeImport, describeStoppedImport, foundNothing } from '../../core/import/describe.ts';
import type { ImportOptions } from '../../core/import/entries.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { removeIfEmpty } from '../../service/study/remove-if-empty.ts';
import { onInterrupt } from '../interrupt.ts';
import { addReadingOptions, runImport } from '../run-import.ts';
import { EXIT, print, printJson, tell } from '../terminal.ts';
import { withService } from '../with-service.ts';

export function addImportCommand(program: Command): void {
  const command = program
    .command('import')
    .description('add logs, labels or verdicts to a study, creating it if need be')
    .argument('<study>')
    .argument('<paths...>', 'files or folders, each recognised by its content')
    .option('--run <name>', 'the agent and condition that these logs come from')
    .option('--json', 'print the result as JSON');
  addReadingOptions(command).action(importInto);
}

async function importInto(
  study: string,
  paths: string[],
  { json, ...options }: ImportOptions & { json?: boolean },
): Promise<void> {
  // Checked first, so that a mistyped path does not leave an empty study behind.
  const missing = paths.find((path) => !existsSync(path));
  if (missing) throw new ConcordError('not-found', `There is no file or folder at ${missing}.`);

  const isNew = !existsSync(study);
  const removeIfUnused = () => isNew && removeIfEmpty(study);
  const run = () =>
    withService(async (call) => {
      await call('study.open', { study, createIfMissing: true, remember: false });
      return runImport(call, { study, paths, options });
    });
  function onCancel(): void {
    tell(describeStoppedImport({ error: null }));
    removeIfUnused();
  }
  const summary = await onInterrupt(onCancel, () => run().finally(removeIfUnused));
  if (json) printJson(summary);
  else print(describeImport(summary).join('\n'));
  if (foundNothing(summary)) process.exitCode = EXIT.wrongCall;
  else if (summary.rejected.length > 0) process.exitCode = EXIT.rejectedOrFailed;
}
