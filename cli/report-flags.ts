import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Client } from '../core/contract/index.ts';
import { fieldName } from '../core/reports/document/narrow.ts';
import { type ReportOptions, reportOptionsSchema } from '../core/reports/options.ts';
import { findNamed } from '../core/util/find-named.ts';
import { addQueryFlags, type QueryFlags, readQuery } from './query-flags.ts';

export interface ReportFlags
  extends QueryFlags,
    Pick<
      ReportOptions,
      'seed' | 'epsilon' | 'includeNotBlind' | 'includeHandPicked' | 'unweighted'
    > {
  groupBy?: string;
  selection?: ReportOptions['importedSelection'];
}

function numberFor(option: 'seed' | 'epsilon', advice: string) {
  return (text: string): number => {
    const read = reportOptionsSchema.shape[option].safeParse(text.trim() ? Number(text) : null);
    if (!read.success) throw new InvalidArgumentError(advice);
    return read.data;
  };
}

/** The flags that choose what a report counts, shared by `report` and `check`. */
export function addReportOptions(command: Command): Command {
  const selections = reportOptionsSchema.shape.importedSelection.unwrap().options;
  return addQueryFlags(command)
    .addOption(
      new Option('--selection <how>', 'how the items with imported labels were chosen').choices(
        selections,
      ),
    )
    .option('--include-not-blind', 'count labels made after seeing verdicts too')
    .option('--include-hand-picked', 'count labels from hand-picked queues too')
    .option('--unweighted', 'describe a stratified sample as it was drawn, without its weights')
    .option(
      '--seed <number>',
      'for the bootstrap and the folds (default: 1)',
      numberFor('seed', 'A seed is a whole number from 0 to 4294967295.'),
    )
    .option(
      '--epsilon <number>',
      'the alternative annotator test’s allowance (default: 0.2)',
      numberFor('epsilon', 'Epsilon is a number from 0 to 1.'),
    );
}

async function findGrouping(call: Client, study: string, name: string) {
  const facets = await call('report.facets', { study });
  return findNamed('field', name, facets, ({ field, title }) => [fieldName(field), title]).field;
}

export async function resolveReportFlags(
  call: Client,
  study: string,
  flags: ReportFlags,
): Promise<ReportOptions> {
  const { groupBy, selection, seed, epsilon, includeNotBlind, includeHandPicked, unweighted } =
    flags;
  return {
    query: await readQuery(call, study, flags),
    groupBy: groupBy === undefined ? null : await findGrouping(call, study, groupBy),
    importedSelection: selection,
    seed,
    epsilon,
    includeNotBlind,
    includeHandPicked,
    unweighted,
  };
}
