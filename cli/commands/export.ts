import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Argument, type Command } from 'commander';
import { describeExport, type ExportKind, exportKindSchema } from '../../core/export/kinds.ts';
import { fieldId } from '../../core/query/fields.ts';
import { addQueryFlags, type QueryFlags, readQuery } from '../query-flags.ts';
import { tell, withScratchFolder } from '../terminal.ts';
import { withService } from '../with-service.ts';

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write a study’s trajectories, its labels and verdicts, or data for a scorer')
    .argument('<study>')
    .addArgument(new Argument('<what>').choices(exportKindSchema.options))
    .option(
      '--out <file>',
      '.jsonl, .json, .csv, .tsv, .xlsx or .parquet (default: standard output)',
    )
    .option('--run <name>', 'the same as --filter run=NAME')
    .option('--include-not-blind', 'take the reference from labels made after a reveal too');
  addQueryFlags(command).action(exportFrom);
}

async function exportFrom(
  study: string,
  what: ExportKind,
  {
    out,
    run,
    includeNotBlind,
    search,
    filter = [],
  }: QueryFlags & { out?: string; run?: string; includeNotBlind?: boolean },
) {
  const filters =
    run === undefined ? filter : [...filter, { field: fieldId.builtIn('run'), value: run }];
  async function write(path: string): Promise<void> {
    const written = await withService(async (call) => {
      const query = await readQuery(call, study, { search, filter: filters });
      return call('export.write', { study, what, path, query, includeNotBlind });
    });
    tell(describeExport(what, written));
    if (written.notBlind > 0) tell('To use those too, pass --include-not-blind.');
  }
  if (out !== undefined) return write(out);
  return withScratchFolder(async (folder) => {
    const path = join(folder, 'export');
    await write(path);
    await pipeline(createReadStream(path), process.stdout, { end: false });
  });
}
