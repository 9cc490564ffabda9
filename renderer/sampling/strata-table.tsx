import { integer, number } from '../../core/reports/document/numbers.ts';
import type { Design, PlanRequest } from '../../core/sampling/design.ts';
import { counted } from '../../core/util/plural.ts';

const MOST_SHOWN = 100;

interface StrataTableProps {
  design: Pick<Design, 'by' | 'strata'>;
  /** If given, each stratum's size can be edited. */
  sizes?: PlanRequest['sizes'];
  onSizes?: (sizes: PlanRequest['sizes']) => void;
}

export function StrataTable({ design: { by, strata }, sizes = [], onSizes }: StrataTableProps) {
  const resize = (stratum: string, text: string) =>
    onSizes?.([
      ...sizes.filter((each) => each.stratum !== stratum),
      ...(text === '' ? [] : [{ stratum, size: Number(text) }]),
    ]);
  return (
    <table className="plan-table" aria-label="Strata">
      {strata.length > MOST_SHOWN && (
        <caption>And {counted(strata.length - MOST_SHOWN, 'more group')}.</caption>
      )}
      <thead>
        <tr>
          <th dir="auto">{by.join(' · ')}</th>
          <th>Trajectories</th>
          <th>Drawn</th>
          <th>Chance</th>
        </tr>
      </thead>
      <tbody>
        {strata.slice(0, MOST_SHOWN).map(({ name, size, drawn }) => (
          <tr key={name}>
            <th scope="row">
              <bdi>{name}</bdi>
            </th>
            <td>{integer(size)}</td>
            <td>
              {onSizes ? (
                <input
                  type="number"
                  min={0}
                  aria-label={`Drawn from ${name}`}
                  placeholder={String(drawn)}
                  value={sizes.find(({ stratum }) => stratum === name)?.size ?? ''}
                  onChange={({ target }) => resize(name, target.value)}
                />
              ) : (
                integer(drawn)
              )}
            </td>
            <td>{number(drawn / size, 'percent')}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
