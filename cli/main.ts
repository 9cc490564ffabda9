import { Command } from 'commander';
import { openDesktop } from './desktop.ts';
import { serve } from './serve/serve.ts';

const program = new Command('concord').argument('[study]').action((study) => openDesktop(study));
program
  .command('serve [study]')
  .option('--port <number>', 'port', Number)
  .action((study, { port }) => serve({ study, port }));
await program.parseAsync();
