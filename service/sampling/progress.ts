import type { MatchCounts, RaterProgress } from '../../core/contract/sampling.ts';
import type { Answer } from '../../core/model/label.ts';
import { type CurrentRating, labelStateOf, valueKey } from '../../core/model/label-state.ts';
import type { Question } from '../../core/model/rubric.ts';
import { compareNames } from '../../core/reports/data/population.ts';
import { countOf, sumOf } from '../../core/stats/arrays.ts';
import { readEvents, readLabelState } from '../../db/labels/labels.ts';
import { progressIn } from '../../db/labels/progress.ts';
import { listTransfers } from '../../db/packets/transfers.ts';
import { listOwnQueues, listPlannedRaters } from '../../db/packets/turns.ts';
import { listLeavers } from '../../db/sampling/assignments.ts';
import { type GoldItem, listGold } from '../../db/sampling/gold.ts';
import { listLabelTimes, listRepeated } from '../../db/sampling/plans.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import type { StudyTask } from '../runtime/task.ts';
import { mainQuestion } from './main-question.ts';

type Said = Pick<Answer, 'question' | 'value'> & { step?: number | null };
type Pair = [given: Said, wanted: Said];

function pairsOf({ id }: Question, given: CurrentRating[], wanted: Said[]): Pair[] {
  return given
    .filter(({ question, status }) => question === id && status !== 'conflict')
    .flatMap((own) => {
      const other = wanted.find(
        ({ question, step = null }) => question === id && step === own.step,
      );
      return other ? [[own, other] as Pair] : [];
    });
}

const isDefinite = (pair: Pair) => pair.every(({ value }) => value !== null);

function matchesOf(pairs: Pair[]): MatchCounts {
  const definite = pairs.filter(isDefinite);
  return {
    same: countOf(definite, ([a, b]) => valueKey(a.value) === valueKey(b.value)),
    compared: definite.length,
    unsure: pairs.length - definite.length,
  };
}

/**
 * Scores a rater on gold. Answers that helped to make the gold, or were given after seeing it, are
 * left out.
 */
function accuracyOf(db: Connection, rater: string, gold: GoldItem[]): MatchCounts {
  const question = mainQuestion(db);
  return matchesOf(
    gold.flatMap(({ key: item, use, content, lastEvent, author }) => {
      const role = use === 'practice' ? use : 'rating';
      const events = readEvents(db, { item, rater, role }).sort((a, b) => a.key - b.key);
      const labels = events.filter(({ action }) => action === 'label');
      const first = labels.find(({ answers }) => answers.some((a) => a.question === question.id));
      if (!first || first.key <= lastEvent || rater === author) return [];
      // Feedback on an earlier meaning did not give the present answer away.
      const retaken = use === 'practice' && first !== labels[0] ? first : undefined;
      const unaided = events.filter(
        (event) => event === retaken || !event.shown.includes('labels'),
      );
      return pairsOf(question, labelStateOf(unaided).ratings, content.answers);
    }),
  );
}

function consistencyOf(db: Connection, rater: string): RaterProgress['repeats'] {
  const question = mainQuestion(db);
  const looks = listRepeated(db, rater).map((item) => {
    const second = readLabelState(db, { item, rater, role: 'repeat' }).ratings;
    const first = readLabelState(db, { item, rater, role: 'rating' }).ratings;
    const isSwayed = (second[0]?.shown.length ?? 0) > (first[0]?.shown.length ?? 0);
    const undisputed = first.filter(({ status }) => status !== 'conflict');
    return { pairs: pairsOf(question, second, undisputed), isSwayed };
  });
  return {
    ...matchesOf(looks.flatMap(({ pairs }) => pairs)),
    swayed: sumOf(looks, ({ pairs, isSwayed }) => (isSwayed ? countOf(pairs, isDefinite) : 0)),
  };
}

/** Uses the median, since one item that was left open over lunch would spoil a mean. */
function paceOf(times: number[]): RaterProgress['pace'] {
  if (times.length === 0) return null;
  const sorted = Float64Array.from(times).sort();
  const middle = sorted.subarray((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return {
    medianMs: sumOf(middle, (ms) => ms) / middle.length,
    totalMs: sumOf(times, (ms) => ms),
    labels: times.length,
  };
}

/** Returns only counts, with no trajectory or answer, so that it cannot sway a blind rater. */
export function progressOfRaters(asker: string | undefined, { db }: StudyTask): RaterProgress[] {
  const planned = listPlannedRaters(db);
  const withPackets = listTransfers(db).map(({ rater }) => rater);
  const times = Map.groupBy(listLabelTimes(db), ([rater]) => rater);
  const gold = Map.groupBy(listGold(db), ({ use }) => use);
  const leavers = listLeavers(db);
  const raters = new Set([...planned, ...withPackets, ...times.keys()]);
  return [...raters].sort(compareNames).map((rater) => {
    const progress = progressIn(db, rater, listOwnQueues(db, rater));
    const isPlanned = planned.includes(rater);
    const isWithheld =
      rater === asker && isPlanned && progress.done + progress.skipped < progress.total;
    return {
      rater,
      hasLeft: leavers.includes(rater),
      isPlanned,
      ...progress,
      pace: paceOf((times.get(rater) ?? []).map(([, ms]) => ms)),
      practice: accuracyOf(db, rater, gold.get('practice') ?? []),
      checks: isWithheld ? null : accuracyOf(db, rater, gold.get('hidden') ?? []),
      repeats: isWithheld ? null : consistencyOf(db, rater),
    };
  });
}
