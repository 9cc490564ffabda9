import type { PartSize, PlanOutline } from '../../core/contract/plans.ts';
import { ConcordError } from '../../core/errors.ts';
import { allocate } from '../../core/plan/allocate.ts';
import { Dealer } from '../../core/plan/dealer.ts';
import {
  DEFAULT_OVERLAP,
  type Design,
  DISCOVERIES,
  sizeOf,
  type Wish,
} from '../../core/plan/design.ts';
import { type Assignment, repeatGap } from '../../core/plan/turns.ts';
import { counted } from '../../core/plural.ts';
import { countOf } from '../../core/stats/arrays.ts';
import type { Connection } from '../../db/connection.ts';
import type { ListedItem } from '../../db/library.ts';
import { listPlans, listSampled } from '../../db/plans.ts';
import { listQueues } from '../../db/queues.ts';
import type { Catalog } from '../library/catalog.ts';
import { discoveryTest } from './discovery.ts';
import { draw, randomFrom } from './draw.ts';
import { Roster } from './roster.ts';
import { findStrataFields, isVerdict, stratify } from './strata.ts';

/** A rater can still remember an answer that they gave fewer items ago than this. */
const SHORT_GAP = 10;

export interface Member {
  item: ListedItem;
  stratum: string | null;
  /** Null where chance did not choose it. */
  probability: number | null;
}

/** A whole plan, worked out but not yet written. */
export interface Draft {
  outline: PlanOutline;
  design: Design;
  wave: number | null;
  members: Member[];
  turns: Map<string, Assignment[]>;
}

function refuse(message: string): never {
  throw new ConcordError('invalid-request', message);
}

/** Raters see the name, so the default does not say why a discovery queue's items were chosen. */
function nameFor(db: Connection, { name, discover }: Wish): string {
  const taken = new Set(listQueues(db).map((queue) => queue.name.toLowerCase()));
  if (name && taken.has(name.toLowerCase())) {
    refuse(`There is a queue called “${name}” already. Give this plan another name.`);
  }
  const numbered = (number: number) => `${discover ? 'Extra' : 'Round'} ${number}`;
  let number = 1;
  while (taken.has(numbered(number).toLowerCase())) number++;
  return name ?? numbered(number);
}

/** What a plan can choose from. A sample leaves out earlier ones, so that all of its work is new. */
function frameOf(catalog: Catalog, taught: Set<number>, { discover }: Pick<Wish, 'discover'>) {
  const trajectories = catalog.items.filter(({ stepCount }) => stepCount !== null);
  if (trajectories.length === 0)
    refuse('The study has no trajectories to label. Import some first.');
  const sampled = discover ? new Set<number>() : listSampled(catalog.db);
  const unsampled = trajectories.filter(({ key }) => !sampled.has(key));
  const items = unsampled.filter(({ key }) => !taught.has(key));
  const earlier = trajectories.length - unsampled.length;
  return { items, setAside: { taught: unsampled.length - items.length, earlier } };
}

function sampleFrom(catalog: Catalog, items: ListedItem[], wish: Wish, seed: string) {
  if (items.length === 0) {
    refuse(
      'Every trajectory is in an earlier plan, or is for practice or an example. Import more, or remove a plan that has no labels.',
    );
  }
  const fields = findStrataFields(catalog, wish.strata);
  const groups = stratify(catalog, items, fields);
  const strata = allocate(
    groups.map(({ stratum }) => stratum),
    wish,
  );
  const members = strata.flatMap(({ name, size, drawn }, index) =>
    draw(groups[index]?.items ?? [], drawn, seed).map(
      (item): Member => ({ item, stratum: name || null, probability: drawn / size }),
    ),
  );
  const by = fields.map((field) => (isVerdict(field) ? `${field.name}’s verdict` : field.name));
  return { by, strata, members };
}

function discoverIn(
  catalog: Catalog,
  items: ListedItem[],
  wish: Wish,
  roster: Roster,
  seed: string,
) {
  const { discover = 'judges-disagree', sample = Infinity } = wish;
  if (wish.strata.length + wish.sizes.length > 0) refuse('A discovery queue has no strata.');
  const found = items.filter(discoveryTest(catalog, discover));
  const { where } = DISCOVERIES[discover];
  if (found.length === 0) refuse(`There is no trajectory where ${where}.`);
  const open = found.filter(({ key }) => roster.freeFor(key).length > 0);
  if (open.length === 0) {
    refuse(`These raters already have every trajectory where ${where}. Add another rater.`);
  }
  const members = draw(open, sample, seed).map(
    (item): Member => ({ item, stratum: null, probability: null }),
  );
  return { by: [], strata: [{ name: '', size: found.length, drawn: members.length }], members };
}

/**
 * Members come stratum by stratum, each in random order. So overlapping every nth spreads the
 * overlap evenly over the strata, and dealing in turn gives every rater the same mix of them.
 */
function dealTeams(members: Member[], roster: Roster, overlap: number, wish: Wish, seed: string) {
  const random = randomFrom(seed);
  const dealer = new Dealer(roster.names.length, random);
  const wanted = Math.round(members.length * wish.overlapShare);
  const offset = Math.floor(random() * members.length);
  const before = (index: number) => Math.floor((index * wanted + offset) / members.length);
  const needs = members.map(({ item }, index) => ({
    item: item.key,
    count: before(index + 1) > before(index) ? overlap : 1,
  }));
  // Single items go last, where they cannot upset the balance of the pairs.
  const teams = needs
    .sort((a, b) => b.count - a.count)
    .map(({ item, count }) => {
      const free = roster.freeFor(item);
      // A sample must keep every item that it drew, even one that most raters have met before.
      const shortfall = wish.discover ? 0 : Math.max(0, count - free.length);
      const having = roster.takersOf(item).slice(0, shortfall);
      return {
        item,
        team: [...having, ...dealer.deal(count - shortfall, free, having)],
        shortfall,
      };
    });
  const movable = teams.filter(
    ({ item, team }) => team.length > 1 && roster.takersOf(item).length === 0,
  );
  dealer.evenPairs(movable.map(({ team }) => team));
  return teams;
}

function partSize(rater: string, ratings: number, turns: Assignment[]): PartSize {
  const count = (role: Assignment['role']) => countOf(turns, (turn) => turn.role === role);
  const checks = count('rating') - ratings;
  return { rater, ratings, practice: count('practice'), checks, repeats: count('repeat') };
}

function sharedRange(raters: number, teams: { team: number[] }[]): PlanOutline['shared'] {
  const shared = new Array<number>((raters * (raters - 1)) / 2).fill(0);
  for (const { team } of teams) {
    for (const a of team) {
      for (const b of team) {
        const pair = (a * (a - 1)) / 2 + b;
        if (b < a) shared[pair] = (shared[pair] ?? 0) + 1;
      }
    }
  }
  return raters < 2 ? null : { fewest: Math.min(...shared), most: Math.max(...shared) };
}

function* warningsOf(
  wish: Wish,
  design: Design,
  parts: PartSize[],
  met: number,
): Generator<string> {
  const { drawn, frame } = sizeOf(design);
  if (!wish.discover && wish.sample !== undefined && wish.sample !== drawn) {
    yield drawn === frame
      ? `Only ${counted(frame, 'trajectory')} can be drawn, so the plan takes them all.`
      : `The strata’s sizes add up to ${drawn}, not ${wish.sample}.`;
  }
  if (met > 0) {
    yield `${counted(met, 'trajectory')} could only go to raters who had ${met === 1 ? 'it' : 'them'} before. Their labels stand, and are not asked for again.`;
  }
  const idle = parts.filter(({ ratings }) => ratings === 0).map(({ rater }) => rater);
  if (idle.length > 0) yield `There is nothing to assign to ${idle.join(', ')}.`;
  const busy = parts.filter(({ ratings }) => ratings > 0);
  for (const [kind, noun] of [
    ['practice', 'practice item'],
    ['checks', 'hidden check'],
    ['repeats', 'repeat'],
  ] as const) {
    const fewest = Math.min(...busy.map((part) => part[kind]));
    const why =
      kind === 'repeats' ? 'their part is too short' : 'there is no more gold that is new to them';
    if (fewest < (wish[kind] ?? 0))
      yield `Some raters get ${counted(fewest, noun)}, not ${wish[kind]}: ${why}.`;
  }
  const gap = Math.min(...busy.map(({ ratings, checks }) => repeatGap(ratings + checks)));
  if (gap < SHORT_GAP && busy.some(({ repeats }) => repeats > 0)) {
    yield `A repeat may come only ${counted(gap, 'item')} after its first showing, so raters may remember their answers.`;
  }
}

/** It depends on the wish and on what the study holds, never on the order in which that arrived. */
export function draftPlan(catalog: Catalog, wish: Wish): Draft {
  const { db } = catalog;
  const roster = new Roster(db, wish.raters);
  const { names } = roster;
  const overlap = wish.overlap ?? Math.min(DEFAULT_OVERLAP, names.length);
  if (overlap > names.length) {
    refuse(`An overlap of ${overlap} needs ${overlap} raters, and the plan has ${names.length}.`);
  }
  const name = nameFor(db, wish);
  const wave = wish.discover ? null : countOf(listPlans(db), (plan) => plan.wave !== null) + 1;
  // What one wave left has high tickets, so the next needs new ones, even with the same seed.
  const seed = `${wish.discover ?? `wave ${wave}`}:${wish.seed}`;

  const { items, setAside } = frameOf(catalog, roster.taught, wish);
  const { members, by, strata } = wish.discover
    ? discoverIn(catalog, items, wish, roster, seed)
    : sampleFrom(catalog, items, wish, seed);
  const teams = dealTeams(members, roster, overlap, wish, seed);
  const design: Design = {
    discover: wish.discover ?? null,
    seed: wish.seed,
    by,
    strata,
    overlap,
    overlapped: countOf(teams, ({ team }) => team.length > 1 && team.length >= overlap),
    practice: Math.min(wish.practice ?? Infinity, roster.countGold('practice')),
    checks: Math.min(wish.checks ?? Infinity, roster.countGold('hidden')),
    repeats: wish.repeats,
  };

  const turns = new Map<string, Assignment[]>();
  const parts = names.map((rater, number) => {
    const ratings = teams.filter(({ team }) => team.includes(number)).map(({ item }) => item);
    const own = roster.turnsFor(rater, ratings, design, seed);
    turns.set(rater, own);
    return partSize(rater, ratings.length, own);
  });
  const shared = sharedRange(names.length, teams);
  const met = countOf(teams, ({ shortfall }) => shortfall > 0);
  const warnings = [...warningsOf(wish, design, parts, met)];
  const outline = { ...design, name, setAside, parts, shared, warnings };
  return { outline, design, wave, members, turns };
}
