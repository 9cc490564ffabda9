import type { PartSize, PlanOutline } from '../../core/contract/sampling.ts';
import { allocate } from '../../core/sampling/allocate.ts';
import {
  DEFAULT_OVERLAP,
  type Design,
  DISCOVERIES,
  type PlanRequest,
} from '../../core/sampling/design.ts';
import type { Assignment } from '../../core/sampling/turns.ts';
import { warningsOf } from '../../core/sampling/warnings.ts';
import { countOf } from '../../core/stats/arrays.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { listJudges } from '../../db/judges/verdicts.ts';
import { listQueues } from '../../db/labels/queues.ts';
import type { ListedItem } from '../../db/library/library.ts';
import { listPlans, listSampled, meanAttemptsPerTask } from '../../db/sampling/plans.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { readSettings } from '../../db/study/settings.ts';
import type { Catalog } from '../query/catalog.ts';
import { discoveryTest } from './discovery.ts';
import { draw, randomFrom } from './draw.ts';
import { Roster } from './roster.ts';
import { findStrataFields, isVerdict, stratify } from './strata.ts';
import { dealTeams, sharedRange } from './teams.ts';

export interface SampleMember {
  item: ListedItem;
  stratum: string | null;
  /** Null where chance did not choose it. */
  probability: number | null;
}

/** A whole plan, worked out but not yet written. */
export interface PlanDraft {
  outline: PlanOutline;
  design: Design;
  wave: number | null;
  members: SampleMember[];
  turns: Map<string, Assignment[]>;
}

function refuse(message: string): never {
  throw new ConcordError('invalid-request', message);
}

/** Raters see the name, so the default does not say why a discovery queue's items were chosen. */
function nameFor(db: Connection, { name, discover }: PlanRequest): string {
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
function frameOf(
  catalog: Catalog,
  taught: Set<number>,
  { discover }: Pick<PlanRequest, 'discover'>,
) {
  const trajectories = catalog.items.filter(({ stepCount }) => stepCount !== null);
  if (trajectories.length === 0)
    refuse('The study has no trajectories to label. Import some first.');
  const sampled = discover ? new Set<number>() : listSampled(catalog.db);
  const unsampled = trajectories.filter(({ key }) => !sampled.has(key));
  const items = unsampled.filter(({ key }) => !taught.has(key));
  const earlier = trajectories.length - unsampled.length;
  return { items, setAside: { taught: unsampled.length - items.length, earlier } };
}

function sampleFrom(catalog: Catalog, items: ListedItem[], planRequest: PlanRequest, seed: string) {
  if (items.length === 0) {
    refuse(
      'Every trajectory is in an earlier plan, or is for practice or an example. Import more, or remove a plan that has no labels.',
    );
  }
  const fields = findStrataFields(catalog, planRequest.strata);
  const groups = stratify(catalog, items, fields);
  const strata = allocate(
    groups.map(({ stratum }) => stratum),
    planRequest,
  );
  const members = strata.flatMap(({ name, size, drawn }, index) =>
    draw(groups[index]?.items ?? [], drawn, seed).map(
      (item): SampleMember => ({ item, stratum: name || null, probability: drawn / size }),
    ),
  );
  const by = fields.map((field) => (isVerdict(field) ? `${field.name}’s verdict` : field.name));
  return { by, strata, members };
}

function discoverIn(
  catalog: Catalog,
  items: ListedItem[],
  planRequest: PlanRequest,
  roster: Roster,
  seed: string,
) {
  const { discover = 'judges-disagree', sample = Infinity } = planRequest;
  if (planRequest.strata.length + planRequest.sizes.length > 0)
    refuse('A discovery queue has no strata.');
  const found = items.filter(discoveryTest(catalog, discover));
  const { where } = DISCOVERIES[discover];
  if (found.length === 0) refuse(`There is no trajectory where ${where}.`);
  const open = found.filter(({ key }) => roster.freeFor(key).length > 0);
  if (open.length === 0) {
    refuse(`These raters already have every trajectory where ${where}. Add another rater.`);
  }
  const members = draw(open, sample, seed).map(
    (item): SampleMember => ({ item, stratum: null, probability: null }),
  );
  return { by: [], strata: [{ name: '', size: found.length, drawn: members.length }], members };
}

function partSize(rater: string, ratings: number, turns: Assignment[]): PartSize {
  const count = (role: Assignment['role']) => countOf(turns, (turn) => turn.role === role);
  const checks = count('rating') - ratings;
  return { rater, ratings, practice: count('practice'), checks, repeats: count('repeat') };
}

/** It depends on the wish and on what the study holds, never on the order in which that arrived. */
export function draftPlan(catalog: Catalog, planRequest: PlanRequest): PlanDraft {
  const { db } = catalog;
  const roster = new Roster(db, planRequest.raters);
  const { names } = roster;
  const overlap = planRequest.overlap ?? Math.min(DEFAULT_OVERLAP, names.length);
  if (overlap > names.length) {
    refuse(`An overlap of ${overlap} needs ${overlap} raters, and the plan has ${names.length}.`);
  }
  const name = nameFor(db, planRequest);
  const wave = planRequest.discover
    ? null
    : countOf(listPlans(db), (plan) => plan.wave !== null) + 1;
  // What one wave left has high tickets, so the next needs new ones, even with the same seed.
  const seed = `${planRequest.discover ?? `wave ${wave}`}:${planRequest.seed}`;

  const { items, setAside } = frameOf(catalog, roster.taught, planRequest);
  const { members, by, strata } = planRequest.discover
    ? discoverIn(catalog, items, planRequest, roster, seed)
    : sampleFrom(catalog, items, planRequest, seed);
  const keys = members.map(({ item }) => item.key);
  const teams = dealTeams(keys, roster, { ...planRequest, overlap }, randomFrom(seed));
  const design: Design = {
    discover: planRequest.discover ?? null,
    seed: planRequest.seed,
    by,
    strata,
    overlap,
    overlapped: countOf(teams, ({ raters }) => overlap > 1 && raters.length === overlap),
    practice: Math.min(planRequest.practice ?? Infinity, roster.countGold('practice')),
    checks: Math.min(planRequest.checks ?? Infinity, roster.countGold('hidden')),
    repeats: planRequest.repeats,
  };

  const turns = new Map<string, Assignment[]>();
  const parts = names.map((rater, number) => {
    const ratings = teams.filter(({ raters }) => raters.includes(number)).map(({ item }) => item);
    const own = roster.turnsFor(rater, ratings, design, seed);
    turns.set(rater, own);
    return partSize(rater, ratings.length, own);
  });
  const shared = sharedRange(names.length, teams);
  const met = countOf(teams, ({ hasMet }) => hasMet);
  const revealsVerdicts =
    readSettings(db).mode === 'blind-then-reveal' && listJudges(db).length > 0;
  const warnings = [...warningsOf(planRequest, { design, parts, met, revealsVerdicts })];
  const attemptsPerTask = meanAttemptsPerTask(db, keys);
  const outline = { ...design, name, setAside, attemptsPerTask, parts, shared, warnings };
  return { outline, design, wave, members, turns };
}
