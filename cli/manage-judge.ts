import { type Command, Option } from 'commander';
import type { Client } from '../core/contract/index.ts';
import { describeDeletion } from '../core/judges/deletion.ts';
import { ConcordError } from '../core/util/errors.ts';
import { EXIT, print, tell } from './terminal.ts';

export interface ManageFlags {
  name?: string;
  rename?: string;
  archive?: boolean;
  unarchive?: boolean;
  delete?: boolean;
  yes?: boolean;
}

/** Call it last: each of these flags conflicts with all that the command has by then but `--name`. */
export function addManageFlags(command: Command): void {
  for (const option of [
    new Option('--rename <name>', 'give the judge another name'),
    new Option('--archive', 'leave the judge out of reports, and keep its verdicts'),
    new Option('--unarchive', 'bring an archived judge back'),
    new Option('--delete', 'say what deleting the judge would erase; with --yes, delete it'),
  ]) {
    const others = command.options.map((each) => each.attributeName());
    command.addOption(option.conflicts(others.filter((name) => name !== 'name')));
  }
  command.option('--yes', 'confirm --delete');
}

/** Renames, archives or deletes the judge. False if the flags ask for none of those. */
export async function manageJudge(call: Client, study: string, flags: ManageFlags) {
  const { name: judge, rename, archive, unarchive } = flags;
  if (flags.yes && !flags.delete)
    throw new ConcordError('invalid-request', '--yes needs --delete.');
  if (rename === undefined && !archive && !unarchive && !flags.delete) return false;
  if (judge === undefined) throw new ConcordError('invalid-request', 'Name the judge with --name.');

  if (rename !== undefined) {
    await call('judge.rename', { study, judge, name: rename });
    print(`Renamed ${judge} to ${rename.trim()}.`);
  } else if (flags.delete) {
    const deletion = await call('judge.previewDeletion', { study, judge });
    for (const sentence of describeDeletion(judge, deletion)) tell(sentence);
    const isBlocked = deletion.dependents.length > 0;
    if (flags.yes && !isBlocked) {
      await call('judge.delete', { study, judge });
      print(`Deleted ${judge}.`);
    } else {
      tell(`Nothing was deleted.${isBlocked ? '' : ' Add --yes to go ahead.'}`);
      process.exitCode = EXIT.rejectedOrFailed;
    }
  } else {
    await call('judge.archive', { study, judge, archived: archive === true });
    print(archive ? `Archived ${judge}. Reports now leave it out.` : `Unarchived ${judge}.`);
  }
  return true;
}
