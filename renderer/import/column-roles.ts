import type { ImportOptions } from '../../core/import/entries.ts';
import type { TableMapping } from '../../core/import/table-preview.ts';

export const COLUMN_ROLES = {
  item: 'Names the item',
  task: 'Names the task',
  raters: 'One rater’s labels',
  judges: 'One judge’s verdicts',
  reference: 'Adjudicated label',
  raterColumn: 'Names the rater',
  labelColumns: 'That rater’s label',
} satisfies Record<keyof TableMapping, string>;

export type ColumnRole = keyof typeof COLUMN_ROLES;

const ROLES = Object.keys(COLUMN_ROLES) as ColumnRole[];

type Mapping = Pick<ImportOptions, ColumnRole>;

function columnsOf(mapping: Mapping, role: ColumnRole): string[] {
  return [mapping[role] ?? []].flat();
}

export function columnRoleOf(mapping: Mapping, column: string): ColumnRole | undefined {
  return ROLES.find((role) => columnsOf(mapping, role).includes(column));
}

export function ratesAnything({
  raters,
  judges,
  reference,
  raterColumn,
  labelColumns,
}: Mapping): boolean {
  return Boolean(raters ?? judges ?? reference ?? (raterColumn && labelColumns));
}

/**
 * Gives one column a role, or none. Every other column's present role is written out, so that it
 * stays.
 */
export function withRole(mapping: Mapping, column: string, chosen: string): Mapping {
  const columns = (role: ColumnRole) => {
    const others = columnsOf(mapping, role).filter((other) => other !== column);
    const all = role === chosen ? [...others, column] : others;
    return all.length > 0 ? all : undefined;
  };
  return {
    item: columns('item'),
    task: columns('task'),
    raters: columns('raters'),
    judges: columns('judges'),
    labelColumns: columns('labelColumns'),
    reference: columns('reference')?.at(-1),
    raterColumn: columns('raterColumn')?.at(-1),
  };
}
