import type { Value } from '../../core/model/label.ts';
import type { Question } from '../../core/model/rubric.ts';
import { type Assessment, assess, byDoubt } from '../../core/review/cases.ts';
import type { ReviewQuestions } from '../../core/review/questions.ts';
import { differIn, EDITS, type Revisions, readRevisions } from '../../db/changes/revisions.ts';
import {
  itemsChangedSince,
  listMarks,
  listRaterAnswers,
  type ReviewCursor,
  readReviewCursor,
} from '../../db/review/votes.ts';
import { currentRubric, listQuestions, readMeanings } from '../../db/rubrics/rubrics.ts';
import type { Connection } from '../../db/sqlite/connection.ts';

export interface Case {
  item: number;
  assessment: Assessment;
}

export function readReviewQuestions(db: Connection): ReviewQuestions {
  const rubric = currentRubric(db).questions;
  const meanings = readMeanings(db);
  const isNewest = (question: string) =>
    meanings.pin({ question, value: null }).question === question;
  const others = listQuestions(db).filter(
    ({ id }) => isNewest(id) && !rubric.some((own) => own.id === id),
  );
  return { rubric, others };
}

/** Items that were rated alike share one assessment, and most are. */
function assessItems(db: Connection, items?: number[]): Map<number, Assessment> {
  const groups = listRaterAnswers(db, items);
  const marks = Map.groupBy(listMarks(db, items), ([item]) => item);
  const groupsOf = new Map((items ?? [...marks.keys()]).map((item) => [item, [] as number[]]));
  groups.forEach((group, index) => {
    for (const item of group.items) {
      if (!groupsOf.has(item)) groupsOf.set(item, []);
      groupsOf.get(item)?.push(index);
    }
  });

  const reviewQuestions = readReviewQuestions(db);
  const known = new Map<string, Assessment>();
  const assessed = new Map<number, Assessment>();
  for (const [item, indexes] of groupsOf) {
    const own = marks.get(item)?.map(([, mark]) => mark) ?? [];
    const signature = `${indexes} ${own}`;
    const allAnswers = () => indexes.flatMap((index) => groups[index]?.raterAnswers ?? []);
    const assessment = known.get(signature) ?? assess(allAnswers(), own, reviewQuestions);
    known.set(signature, assessment);
    assessed.set(item, assessment);
  }
  return assessed;
}

/** For a write, which must not wait for the index. */
export function assessItem(db: Connection, item: number): Assessment {
  return assessItems(db, [item]).get(item) ?? assess([], [], readReviewQuestions(db));
}

/** Every labelled item of one study, assessed and kept in memory. Only what changes is read again. */
export class CaseIndex {
  /** The running task's connection. */
  db: Connection;
  /** Most doubtful first. */
  cases: Case[] = [];
  private readonly assessments = new Map<number, Assessment>();
  private seen: { revisions: Revisions; cursor: ReviewCursor } | undefined;
  private kept: { name: string; value: unknown } | undefined;

  constructor(db: Connection) {
    this.db = db;
  }

  refresh(db: Connection): void {
    this.db = db;
    const before = this.seen;
    const now = { revisions: readRevisions(this.db), cursor: readReviewCursor(this.db) };
    const onlyAppended = before && !differIn(EDITS, before.revisions, now.revisions);
    const changed = onlyAppended ? itemsChangedSince(this.db, before.cursor) : undefined;
    // An import can move a task into the test part, whose verdicts may not be opened yet.
    if (!onlyAppended || differIn(['verdicts', 'items'], before.revisions, now.revisions)) {
      this.kept = undefined;
    }
    if (changed?.length !== 0) this.reassess(changed);
    this.seen = now;
  }

  of(item: number): Assessment {
    return this.assessments.get(item) ?? assessItem(this.db, item);
  }

  /** Null for an item that has none. */
  referenceOn(item: number, question: string): Value | null {
    const tallies = this.assessments.get(item)?.tallies;
    return tallies?.find((tally) => tally.question === question)?.reference ?? null;
  }

  /** Those that have labels come first. */
  get questions(): Question[] {
    const { rubric, others } = readReviewQuestions(this.db);
    const distinct = [...new Set(this.assessments.values())];
    const labelled = new Set(distinct.flatMap(({ tallies }) => tallies.map((t) => t.question)));
    const isUnlabelled = ({ id }: Question) => Number(!labelled.has(id));
    return [...rubric, ...others].sort((a, b) => isUnlabelled(a) - isUnlabelled(b));
  }

  /** Keeps the latest thing that was read from the verdicts, until they change. */
  fromVerdicts<Value>(name: string, read: () => Value): Value {
    if (this.kept?.name !== name) this.kept = { name, value: read() };
    return this.kept.value as Value;
  }

  private reassess(items?: number[]): void {
    const fresh = assessItems(this.db, items);
    if (!items) this.assessments.clear();
    const cases = items ? this.cases.filter(({ item }) => !fresh.has(item)) : [];
    for (const [item, assessment] of fresh) {
      this.assessments.set(item, assessment);
      if (assessment.isCase) cases.push({ item, assessment });
    }
    this.cases = cases.sort((a, b) => byDoubt(a.assessment, b.assessment) || a.item - b.item);
  }
}
