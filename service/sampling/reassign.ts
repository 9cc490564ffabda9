import type { Reassigned } from '../../core/contract/sampling.ts';
import { compareNames } from '../../core/reports/data/population.ts';
import { Assigner } from '../../core/sampling/assigner.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { findNamed } from '../../core/util/find-named.ts';
import {
  type AssignedTurn,
  assign,
  listLeavers,
  listParts,
  listTeams,
  listUnfinished,
  recordLeaver,
  withdraw,
} from '../../db/sampling/assignments.ts';
import { listPlans, type StoredPlan } from '../../db/sampling/plans.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { randomFrom } from './draw.ts';
import { Roster } from './roster.ts';

const NO_EXTRAS = { practice: 0, checks: 0, repeats: 0 };

/**
 * Reassigns the leaver's turns. Returns each one's new rater, or null where nobody could take it.
 */
function reassignTurns(
  db: Connection,
  { id, design }: StoredPlan,
  turns: AssignedTurn[],
  to: string[],
  existingRaters: string[],
): (string | null)[] {
  const roster = new Roster(db, to);
  const { names } = roster;
  const assigner = new Assigner(names.length, randomFrom(id));
  for (const team of listTeams(db, id)) {
    assigner.record(team.map((name) => names.indexOf(name)).filter((rater) => rater >= 0));
  }

  const moves: { item: number; newRater: string | null }[] = [];
  for (const turn of turns) {
    const { item, role, isMember } = turn;
    if (role === 'rating' && isMember && !roster.taught.has(item)) {
      const [rater = -1] = assigner.deal(1, roster.freeFor(item), roster.ratersOf(item));
      moves.push({ item, newRater: names[rater] ?? null });
      if (rater < 0) continue;
    }
    withdraw(db, turn);
  }
  for (const [newRater, own] of Map.groupBy(moves, (move) => move.newRater)) {
    if (newRater === null) continue;
    const extras = existingRaters.includes(newRater) ? NO_EXTRAS : design;
    assign(
      db,
      id,
      newRater,
      roster.turnsFor(
        newRater,
        own.map(({ item }) => item),
        extras,
        id,
      ),
    );
  }
  return moves.map(({ newRater }) => newRater);
}

/** The leaver's labels stay. A newcomer gets the plan's practice, checks and repeats too. */
export function reassign(db: Connection, leaver: string, to: string[] | undefined): Reassigned {
  const parts = listParts(db);
  const from = findNamed(
    'rater with a part in a plan',
    leaver,
    [...new Set(parts.map(({ rater }) => rater))],
    (name) => [name],
  );
  if (to?.includes(from)) {
    throw new ConcordError('invalid-request', `${from} cannot take over their own work.`);
  }
  const unfinished = Map.groupBy(listUnfinished(db, { rater: from }), ({ queue }) => queue);
  if (unfinished.size === 0) {
    throw new ConcordError('invalid-request', `${from} has no unfinished work to reassign.`);
  }
  recordLeaver(db, from);

  const newRaters = listPlans(db).flatMap((plan) => {
    const turns = unfinished.get(plan.id);
    if (!turns) return [];
    const existingRaters = parts.filter(({ queue }) => queue === plan.id).map(({ rater }) => rater);
    const gone = listLeavers(db);
    return reassignTurns(
      db,
      plan,
      turns,
      to ?? existingRaters.filter((name) => !gone.includes(name)),
      existingRaters,
    );
  });
  const counts = Map.groupBy(newRaters, (newRater) => newRater);
  return {
    moved: [...counts]
      .flatMap(([rater, { length }]) => (rater === null ? [] : [{ rater, items: length }]))
      .sort((a, b) => compareNames(a.rater, b.rater)),
    stranded: counts.get(null)?.length ?? 0,
  };
}
