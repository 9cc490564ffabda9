import type { CheckedParams } from '../../core/contract/index.ts';
import type { Measurement } from '../../core/contract/judges.ts';
import { casesOf, chanceOfChange, changeIn, figuresOf } from '../../core/judges/measure.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { requireItem } from '../../db/items/items.ts';
import { readCandidate } from '../../db/judges/items.ts';
import { isCovered, readSplit } from '../../db/judges/split.ts';
import { listJudges, readVerdicts } from '../../db/judges/verdicts.ts';
import { collectExposures, type Unrecorded } from '../../db/labels/exposures.ts';
import { Viewer } from '../access/viewer.ts';
import { readReportData } from '../reports/report-data.ts';
import type { StudyTask } from '../runtime/task.ts';

const ROWS = 200;
const ORDER = ['broken', 'fixed', 'wrong'] as const;

type Request = CheckedParams<'judge.measure'>;

/** It runs on the reports' thread, which has the data already. */
export function measureJudge(params: Request, task: StudyTask): Unrecorded<Measurement | null> {
  return collectExposures(task.db, () => measure(params, task));
}

function measure(params: Request, task: StudyTask): Measurement | null {
  const { db } = task;
  const { judge, version, before, part, rater, reveal } = params;
  const versions = before === undefined ? [version] : [before, version];
  if (part === 'test' && versions.some((each) => isCovered(db, { judge, version: each })))
    return null;

  const { dataset } = readReportData(task);
  const question = dataset.questions.find(({ id }) => id === params.question);
  if (question?.scope !== 'trajectory') {
    throw new ConcordError('invalid-request', 'Choose a question about the whole trajectory.');
  }
  const known = listJudges(db);
  const nameOf = (wanted?: string) =>
    known.find((each) => each.judge === judge && each.version === wanted)?.name;
  const names = { before: nameOf(before), after: nameOf(version) };
  const within = readSplit(db) ? part : null;
  // Two versions are compared on the same trajectories, or a difference could be the sample's.
  const cases = casesOf(dataset, question, within, names).filter(
    (each) => each.after !== undefined && (before === undefined || each.before !== undefined),
  );
  const byChange = Map.groupBy(cases, changeIn);
  const count = (change: (typeof ORDER)[number]) => byChange.get(change)?.length ?? 0;

  const rows: Measurement['rows'] = [];
  let withheld = 0;
  const viewer = new Viewer(db, rater, reveal);
  for (const change of ORDER) {
    for (const { item: id, reference, after } of byChange.get(change) ?? []) {
      const answer = after?.value;
      const item = requireItem(db, id);
      const own = viewer.labelState(item.key);
      // Being listed tells the reference and the verdict alike.
      if (!viewer.allows('labels', own)) withheld++;
      else if (rows.length < ROWS && answer) {
        viewer.show('labels', item.key, own, () => [reference]);
        const why = viewer
          .show('verdicts', item.key, own, () => readVerdicts(db, item.key))
          ?.find((each) => each.judge === judge && each.version === version)?.rationale;
        const { name, request } = readCandidate(db, item);
        rows.push({ id, name, request, change, reference, answer, why: why ?? null });
      }
    }
  }
  const measured = versions.map((each) => nameOf(each) ?? '');
  const { figures, isOfPart } = figuresOf(dataset, question, within, measured);
  const [after, earlier = null] = figures.toReversed();
  if (!after) return null;
  return {
    items: cases.length,
    before: earlier,
    after,
    isOfPart,
    changes: { fixed: count('fixed'), broken: count('broken'), wrong: count('wrong') },
    p: chanceOfChange(cases),
    rows,
    withheld,
  };
}
