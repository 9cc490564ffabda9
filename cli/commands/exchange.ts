import type { Command } from 'commander';
import { describeExchanged } from '../../core/exchange/describe.ts';
import { counted } from '../../core/util/plural.ts';
import { EXIT, print, printJson } from '../terminal.ts';
import { withService } from '../with-service.ts';

export function addExchangeCommand(program: Command): void {
  program
    .command('exchange')
    .description('merge the return files in a shared folder, or from a packet, write one there')
    .argument('<study>')
    .argument('[folder]', 'default: the one that was chosen in the window')
    .option('--json', 'print the result as JSON')
    .action(exchange);
}

async function exchange(study: string, folder: string | undefined, flags: { json?: boolean }) {
  const round = await withService((call) => call('exchange.run', { study, folder }));
  if (round.files.some(({ state }) => state === 'refused')) {
    process.exitCode = EXIT.rejectedOrFailed;
  }
  if (flags.json) return printJson(round);
  for (const file of round.files) print(`${file.name}: ${describeExchanged(file)}`);
  const isRaters = round.files.some(({ state }) => state === 'sent');
  if (round.received > 0 || !isRaters) print(`Received ${counted(round.received, 'change')}.`);
}
