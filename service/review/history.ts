import type { Result } from '../../core/contract/index.ts';
import type { Happening } from '../../core/contract/review.ts';
import { describeExposures, type Exposure, type Role } from '../../core/model/label.ts';
import { labelStateOf } from '../../core/model/label-state.ts';
import { counted } from '../../core/util/plural.ts';
import type { ItemRef } from '../../db/items/items.ts';
import {
  type LabelKey,
  listAllLabelKeys,
  readEvents,
  type StoredEvent,
} from '../../db/labels/labels.ts';
import { importOfItem, listSelections, listVerdictTimes } from '../../db/review/origins.ts';
import { listProxies } from '../../db/review/proxies.ts';
import { listReopenings } from '../../db/review/reopenings.ts';
import { listRubrics } from '../../db/rubrics/rubrics.ts';
import type { Viewer } from '../access/viewer.ts';
import type { NameOf } from './reviewer.ts';

const FIRST_ACTIONS: Record<Role, string> = {
  rating: 'labelled it',
  adjudication: 'decided it',
  practice: 'practised on it',
  repeat: 'labelled it again, as a hidden repeat',
};

/** `proxy` is the reviewer who made the event in another person's name. */
function describeEvent(event: StoredEvent, name: string, proxy: string | undefined): string {
  const { action, role, supersedes } = event;
  const thing = role === 'adjudication' ? 'decision' : 'label';
  if (proxy !== undefined) {
    if (action === 'label') return `${proxy} kept this one of the labels by ${name}`;
    if (action === 'skip') return `${proxy} replaced the decision by ${name}`;
    return role === 'adjudication'
      ? `${proxy} restored the decision by ${name}`
      : `${proxy} took back the choice between the labels by ${name}`;
  }
  if (action === 'void') return `${name} voided their blind label as a slip`;
  if (action === 'undo') return `${name} undid the last change`;
  if (action === 'skip')
    return `${name} ${thing === 'label' ? 'skipped it' : 'withdrew a decision'}`;
  return `${name} ${supersedes.length === 0 ? FIRST_ACTIONS[role] : `gave a new ${thing}`}`;
}

function labelings(
  { db }: Viewer,
  item: ItemRef,
  labelKeys: LabelKey[],
  nameOf: NameOf,
): Happening[] {
  const proxies = new Map(listProxies(db, item.key).map((each) => [each.event, each.reviewer]));
  const versions = new Map(listRubrics(db).map(({ id, version }) => [id, version]));
  return labelKeys.flatMap((labelKey) => {
    const events = readEvents(db, labelKey).sort((a, b) => a.key - b.key);
    const { current, blind } = labelStateOf(events);
    return events.map((event): Happening => {
      const { action, shown, evidence, answers, note, importKey } = event;
      const reviewer = proxies.get(event.key);
      const proxy = reviewer && nameOf({ rater: reviewer, role: 'adjudication' });
      const what = describeEvent(event, nameOf(labelKey), proxy);
      const seen = shown.length > 0 ? `Had seen ${describeExposures(shown)}` : 'Blind';
      const facts = [
        action === 'label' && (importKey === null ? seen : 'Imported'),
        action === 'label' && `Rubric v${versions.get(event.rubric)}`,
        event.flagged && 'Flagged',
        evidence.length > 0 && `${counted(evidence.length, 'piece')} of evidence`,
      ].filter((fact) => fact !== false);
      const isReplaced = action === 'label' && !current.includes(event) && !blind.includes(event);
      return { at: event.recordedAt, what, facts, answers, note, isReplaced };
    });
  });
}

/** Strata are drawn by verdict or by risk, and a sample's odds differ by stratum. */
const TOLD_BY_STRATA: Exposure[] = ['verdicts', 'revealing'];

function selections(viewer: Viewer, item: ItemRef, allows: (what: Exposure) => boolean) {
  return listSelections(viewer.db, item.key)
    .filter(({ reveals }) => reveals.every(allows))
    .map(({ queue, probability, stratum, reveals }): Happening => {
      const isWhole = stratum === null || TOLD_BY_STRATA.every(allows);
      viewer.recordInferable(
        [item],
        stratum !== null && isWhole ? [...reveals, ...TOLD_BY_STRATA] : reveals,
      );
      const odds =
        probability === null
          ? 'Not by chance'
          : `Probability ${Number(probability.toPrecision(3))}`;
      const facts = [odds, ...(stratum === null ? [] : [`Stratum: ${stratum}`])];
      return { at: null, what: `Selected for “${queue}”`, facts: isWhole ? facts : [] };
    });
}

/** All that has happened to an item, less whatever the viewer may not see. */
export function historyOf(viewer: Viewer, item: ItemRef, nameOf: NameOf): Result<'review.history'> {
  const { db } = viewer;
  const own = viewer.labelState(item.key);
  const allows = (what: Exposure) => viewer.allows(what, own);
  const isOwn = ({ rater, role }: LabelKey) => rater === viewer.rater && role === 'rating';
  const labelKeys = listAllLabelKeys(db, item.key);
  const others = viewer.show('labels', item.key, own, () =>
    labelKeys.filter((each) => !isOwn(each)),
  );
  const verdicts = viewer.verdicts(item.key, own);

  const source = importOfItem(db, item.key);
  // A file's name can give the answer away.
  const file = source && viewer.show('revealing', item.key, own, () => [`From ${source.name}`]);
  const times = listVerdictTimes(db, item.key);
  const judgings = (verdicts ?? []).map(
    ({ judge, outcome, answers, model }, index): Happening => ({
      at: times[index] ?? null,
      what: `${judge} ${outcome === 'answered' ? 'judged it' : 'gave no answer'}`,
      byJudge: true,
      facts: model ? [model] : [],
      answers: outcome === 'answered' ? answers : [],
    }),
  );
  const reopenings = (others ? listReopenings(db, item.key) : []).map(
    ({ reviewer, reason, at }): Happening => ({
      at,
      what: `${nameOf({ rater: reviewer, role: 'adjudication' })} reopened it`,
      facts: [],
      note: reason,
    }),
  );
  const labels = labelings(viewer, item, [...labelKeys.filter(isOwn), ...(others ?? [])], nameOf);
  const timeOf = ({ at }: Happening) => at ?? '';
  return {
    happenings: [
      ...(source ? [{ at: source.at, what: 'Imported', facts: file ?? [] }] : []),
      // Being in no sample would give away a hidden gold item, so these wait for the labels too.
      ...(others ? selections(viewer, item, allows) : []),
      ...[...judgings, ...labels, ...reopenings].sort((a, b) => timeOf(a).localeCompare(timeOf(b))),
    ],
    withheld: (['labels', 'verdicts'] as const).filter((what) => !allows(what)),
  };
}
