import type { Prose } from '../document/model.ts';
import { integer } from '../document/numbers.ts';
import { listed } from '../document/subject.ts';
import { countCell, termColumn } from '../document/tables.ts';
import { opens, type ScorecardColumn, totalLine } from './cells.ts';
import { runName } from './runs.ts';
import type { RunHealth, ScorecardRow } from './types.ts';

/** Runs whose shares of unfinished trajectories are this far apart are not scored on equal terms. */
const UNEQUAL = 0.15;
const FEW = 5;
const MOST_NAMED = 3;

const KINDS = {
  earlyEndings: 'end on a tool result or an empty turn',
  errors: 'broke off with an error',
} as const;

/** Columns for errors and early endings, each only if some run has any. */
export function healthFields(rows: ScorecardRow[]): ScorecardColumn[] {
  return (['errors', 'earlyEndings'] as const).map((kind) => {
    const isAny = rows.some(({ health }) => health && health[kind] > 0);
    return [
      termColumn(kind),
      (line) => isAny && !!line.row.health && countCell(line.row.health[kind], opens(line, kind)),
    ];
  });
}

type Kind = keyof typeof KINDS;
type Checked = { row: ScorecardRow; health: RunHealth };

const shareIn = ({ health }: Checked, kind: Kind) => health[kind] / health.trajectories;
const agentOf = ({ row }: Checked) => runName(row).replace(/ \(.*/s, '');

/**
 * Warns where runs end early at different rates: an agent that stops early has less chance to do
 * harm, or to undo it.
 */
export function healthCautions(rows: ScorecardRow[]): Prose[] {
  const runs = [...new Map(rows.map((row) => [runName(row), row])).values()].flatMap((row) =>
    row.health ? { row, health: row.health } : [],
  );
  return (['earlyEndings', 'errors'] as const).flatMap((kind): Prose[] => {
    const rising = runs.toSorted((a, b) => shareIn(a, kind) - shareIn(b, kind));
    const pairs = rising.toReversed().flatMap((run) => {
      const better = rising.filter((each) => shareIn(run, kind) - shareIn(each, kind) >= UNEQUAL);
      // One agent under two conditions is the comparison that readers most often make.
      const other = better.find((each) => agentOf(each) === agentOf(run)) ?? better[0];
      return other && run.health[kind] >= FEW ? [{ run, other }] : [];
    });
    const byOther = Map.groupBy(pairs.slice(0, MOST_NAMED), ({ other }) => other);
    const sentences = [...byOther].flatMap(
      ([other, worse]): Prose => [
        ...listed(worse.map(({ run }) => countIn(run, kind))),
        ` ${KINDS[kind]}, against `,
        ...countIn(other, kind),
        '. ',
      ],
    );
    return pairs.length > 0 ? [[...sentences, 'Scores may differ for that reason alone.']] : [];
  });
}

function countIn({ row, health }: Checked, kind: Kind): Prose {
  const text = `${integer(health[kind])} of ${integer(health.trajectories)}`;
  return [
    { text, opens: health[kind] > 0 ? opens(totalLine(row), kind) : undefined },
    ` in ${runName(row)}`,
  ];
}
