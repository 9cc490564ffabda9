import { type Command, InvalidArgumentError } from 'commander';
import type { Client } from '../core/contract/index.ts';
import type { Conditions, TypedFilter } from '../core/query/conditions.ts';
import { joinSearches } from '../core/query/search-terms.ts';

export interface QueryFlags {
  search?: string;
  filter?: TypedFilter[];
}

function addSearch(text: string, earlier?: string): string {
  const search = earlier === undefined ? text : joinSearches([earlier, text]);
  if (search !== null) return search;
  throw new InvalidArgumentError('Its quotation marks cannot be combined with the other search.');
}

function addFilter(text: string, earlier: TypedFilter[] = []): TypedFilter[] {
  const [, field, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (field !== undefined && value !== undefined) return [...earlier, { field, value }];
  throw new InvalidArgumentError('Write it as FIELD=VALUE.');
}

/** The flags of every command that chooses trajectories. */
export function addQueryFlags(command: Command): Command {
  return command
    .option(
      '--search <text>',
      'keep the trajectories that the Library finds for this text; repeat it to require more',
      addSearch,
    )
    .option(
      '--filter <field=value>',
      'keep those with this value; repeat a field to allow more, or add another to require more',
      addFilter,
    );
}

export async function readQuery(
  call: Client,
  study: string,
  { search = '', filter: filters = [] }: QueryFlags,
): Promise<Conditions> {
  const where = filters.length > 0 ? await call('query.readFilters', { study, filters }) : {};
  return { search, where };
}
