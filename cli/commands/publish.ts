import type { Command } from 'commander';
import type { BundleOptions } from '../../core/contract/publishing.ts';
import { describeMention, describePublished } from '../../core/published.ts';
import { print, printJson, tell } from '../terminal.ts';
import { withService } from '../with-service.ts';

type Flags = Partial<BundleOptions> & { out: string; json?: boolean };

export function addPublishCommand(program: Command): void {
  program
    .command('publish')
    .description('write a bundle with pseudonymous labels, from which anyone gets the same report')
    .argument('<study>')
    .requiredOption('--out <file>', 'a new .concord file')
    .option(
      '--transcripts',
      'include the transcripts, quoted evidence, rationales and free-text metadata',
    )
    .option('--notes', 'include raters’ notes and adjudicators’ reasons')
    .option('--json', 'print the result as JSON')
    .action(publish);
}

async function publish(study: string, { out: path, json, ...options }: Flags): Promise<void> {
  const published = await withService((call) => call('publish.write', { study, path, ...options }));
  for (const mention of published.mentions) tell(`Warning: ${describeMention(mention)}`);
  if (json) return printJson(published);
  print(`Wrote ${path}: ${describePublished(published)}.`);
  if (published.raters.length > 0) print('Keep this key, which the bundle does not hold:');
  for (const { name, pseudonym } of published.raters) print(`  ${pseudonym} is ${name}`);
}
