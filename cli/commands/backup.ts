import { join } from 'node:path';
import type { Command } from 'commander';
import { print } from '../terminal.ts';
import { withService } from '../with-service.ts';

export function addBackupCommand(program: Command): void {
  program
    .command('backup')
    .description('make a verified backup of a study, and print where it is')
    .argument('<study>')
    .action((study: string) =>
      withService(async (call) => {
        const { name } = await call('backups.take', { study });
        print(join((await call('backups.list', { study })).folder, name));
      }),
    );
}
