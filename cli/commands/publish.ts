import type { Command } from 'commander';
import type { Client } from '../../core/contract/index.ts';
import { type BundleContents, bundleOptionsSchema } from '../../core/contract/publish.ts';
import { MASK_IDS, type MaskId } from '../../core/packets/settings.ts';
import {
  describeExamples,
  describeField,
  describeMention,
  describePublished,
} from '../../core/publish/describe.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { counted } from '../../core/util/plural.ts';
import { names } from '../flag-values.ts';
import { addMasks, addPattern } from '../mask-flags.ts';
import { print, printJson, tell } from '../terminal.ts';
import { withService } from '../with-service.ts';

interface Flags
  extends Partial<Record<'transcripts' | 'notes' | 'prompts' | 'dryRun' | 'json', boolean>> {
  out?: string;
  fields?: string[];
  addFields?: string[];
  /** False after `--no-mask`. */
  mask?: MaskId[] | false;
  maskPattern?: string[];
}

const USUAL_MASKS = bundleOptionsSchema.parse({}).masks;

const fieldNames = (list: string, earlier: string[] = []) => [
  ...earlier,
  ...(list ? names(list) : []),
];

export function addPublishCommand(program: Command): void {
  program
    .command('publish')
    .description('write a bundle with pseudonymous labels, from which anyone gets the same report')
    .argument('<study>')
    .option('--out <file>', 'a new .concord file')
    .option('--dry-run', 'list the names and fields that would leave, and write nothing')
    .option(
      '--fields <names>',
      'the only metadata to include (default: the benchmarks’ grouping fields)',
      fieldNames,
    )
    .option('--add-fields <names>', 'metadata to include besides', fieldNames)
    .option('--transcripts', 'include the transcripts, quoted evidence and judges’ rationales')
    .option('--notes', 'include notes, reasons, answers in free text and the names of queues')
    .option('--prompts', 'include judges’ prompts, models and rules')
    .option(
      '--mask <names>',
      `besides ${USUAL_MASKS.join(' and ')}, mask these: ${MASK_IDS.filter((id) => !USUAL_MASKS.includes(id)).join(', ')}`,
      (list: string, earlier: Flags['mask']) =>
        addMasks(list, earlier === false ? [] : (earlier ?? USUAL_MASKS)),
    )
    .option('--no-mask', 'start from no masks')
    .option('--mask-pattern <pattern>', 'also mask what this RE2 pattern matches', addPattern)
    .option('--json', 'print the result as JSON')
    .action((study: string, flags: Flags) => withService((call) => publish(call, study, flags)));
}

function contentLines({ names, fields }: BundleContents): string[] {
  const section = (title: string, lines: string[]) => (lines.length > 0 ? [title, ...lines] : []);
  const listed = (isWanted: boolean) =>
    fields
      .filter(({ isIncluded }) => isIncluded === isWanted)
      .map((field) => `  ${field.name}: ${describeField(field)}`);
  return [
    ...section(
      'Names in the bundle:',
      names.map((each) => `  ${each.what}: ${describeExamples(each)}`),
    ),
    ...section('Fields in the bundle:', listed(true)),
    ...section('Fields left out, which --add-fields includes:', listed(false)),
  ];
}

async function chooseFields(call: Client, study: string, { fields, addFields }: Flags) {
  if (!addFields) return fields;
  const listed = await call('publish.preview', { study, fields });
  return [
    ...listed.fields.flatMap(({ name, isIncluded }) => (isIncluded ? name : [])),
    ...addFields,
  ];
}

async function publish(call: Client, study: string, flags: Flags): Promise<void> {
  const { out: path, json, transcripts, notes, prompts, mask, maskPattern: patterns } = flags;
  const fields = await chooseFields(call, study, flags);
  if (flags.dryRun) {
    const contents = await call('publish.preview', { study, fields });
    return json
      ? printJson(contents)
      : print([...contentLines(contents), 'Nothing was written.'].join('\n'));
  }
  if (path === undefined) {
    throw new ConcordError(
      'invalid-request',
      'Name the bundle’s file with --out, or give --dry-run.',
    );
  }
  const options = {
    fields,
    transcripts,
    notes,
    prompts,
    masks: mask === false ? [] : mask,
    patterns,
  };
  const published = await call('publish.write', { study, path, ...options });
  for (const mention of published.mentions) tell(`Warning: ${describeMention(mention)}`);
  if (json) return printJson(published);
  print(`Wrote ${path}: ${describePublished(published)}.`);
  if (published.masked > 0) print(`Masked the text in ${counted(published.masked, 'place')}.`);
  print(contentLines(published).join('\n'));
  if (published.raters.length > 0) print('Keep this key, which the bundle does not hold:');
  for (const { name, pseudonym } of published.raters) print(`  ${pseudonym} is ${name}`);
}
