import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Client } from '../core/contract/index.ts';
import { fieldName } from '../core/reports/document/narrow.ts';
import { type ReportOptions, reportOptionsSchema } from '../core/reports/options.ts';
import type { Facet } from '../core/reports/types.ts';
import { ConcordError } from '../core/util/errors.ts';
import { findNamed } from '../core/util/find-named.ts';

export interface ReportFlags
  extends Pick<
    ReportOptions,
    'seed' | 'epsilon' | 'includeNotBlind' | 'includeHandPicked' | 'unweighted'
  > {
  filter?: string[];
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
  return command
    .option(
      '--filter <field=value>',
      'keep the items of a run, queue or metadata value; repeat it to allow or require more',
      (filter: string, earlier: string[] = []) => [...earlier, filter],
    )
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

/** A value that no item has is refused, since it would give a report on nothing. */
function findValue(facet: Facet, wanted: string) {
  if (wanted === '') return null;
  const isListed = facet.values.some(({ value }) => value === wanted);
  if (isListed || facet.distinct > facet.values.length) return wanted;
  return findNamed(`value of ${facet.title}`, wanted, facet.values, ({ name }) => [name]).value;
}

export async function resolveReportFlags(
  call: Client,
  study: string,
  {
    filter = [],
    groupBy,
    selection,
    seed,
    epsilon,
    includeNotBlind,
    includeHandPicked,
    unweighted,
  }: ReportFlags,
): Promise<ReportOptions> {
  const namesFields = filter.length > 0 || groupBy !== undefined;
  const facets = namesFields ? await call('report.facets', { study }) : [];
  const findFacet = (name: string) =>
    findNamed('field', name, facets, ({ field, title }) => [fieldName(field), title]);

  const conditions = filter.map((text) => {
    const [, name, wanted] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (name === undefined || wanted === undefined) {
      throw new ConcordError('invalid-request', `Write --filter as FIELD=VALUE, not "${text}".`);
    }
    const facet = findFacet(name);
    return { facet, value: findValue(facet, wanted) };
  });
  return {
    filters: [...Map.groupBy(conditions, ({ facet }) => facet)].map(([{ field }, allowed]) => ({
      field,
      values: allowed.map(({ value }) => value),
    })),
    groupBy: groupBy === undefined ? null : findFacet(groupBy).field,
    importedSelection: selection,
    seed,
    epsilon,
    includeNotBlind,
    includeHandPicked,
    unweighted,
  };
}
