import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Argument, type Command } from 'commander';
import { counted } from '../../core/plural.ts';
import { tell, withScratchFolder } from '../terminal.ts';
import { withService } from '../with-service.ts';

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('write a study’s trajectories, or its labels and verdicts')
    .argument('<study>')
    .addArgument(new Argument('<what>').choices(['trajectories', 'labels']))
    .option('--out <file>', '.jsonl, .json, .csv, .tsv or .xlsx (default: JSON Lines to stdout)')
    .action(async (study: string, what: 'trajectories' | 'labels', { out }: { out?: string }) => {
      const write = (path: string) =>
        withService((call) => call('export.write', { study, what, path }));
      if (out !== undefined) {
        tell(`Wrote ${counted((await write(out)).rows, 'row')} to ${out}.`);
        return;
      }
      await withScratchFolder(async (folder) => {
        const path = join(folder, 'export.jsonl');
        await write(path);
        await pipeline(createReadStream(path), process.stdout, { end: false });
      });
    });
}
