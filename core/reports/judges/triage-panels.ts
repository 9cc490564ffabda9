import { group, line, marker, paintOf, target } from '../charts/marks.ts';
import { plot } from '../charts/plot.ts';
import type { Cell, Mark, Panel, Prose, Scene } from '../document/model.ts';
import { apartFrom, percent, withInterval } from '../document/numbers.ts';
import type { JudgesContext } from '../document/subject.ts';
import { BLANK, countCell, estimateCell, label, numberCell } from '../document/tables.ts';
import { isMissing } from '../estimates/types.ts';
import { keysFor, type ShownJudge, titleFor } from './shown-judges.ts';
import type { Triage, TriagePoint } from './types.ts';

type Triaged = ShownJudge & { triage: Triage };

const isTriaged = (judge: ShownJudge): judge is Triaged => !isMissing(judge.triage);

const PARTS = {
  decided: 'decided by',
  errors: 'decided wrongly by',
  missed: 'let through by',
  deferred: 'sent to people by',
};
const MOST_MARKERS = 12;
const QUOTED_TARGET = 0.05;

const confidenceText = ({ confidence }: TriagePoint) =>
  apartFrom(confidence, 1).replace(/(\.\d\d)0$/, '$1');

function partOpens(
  subject: JudgesContext,
  judge: string,
  point: TriagePoint,
  part: keyof typeof PARTS,
) {
  const title = `${PARTS[part]} ${judge} from a confidence of ${confidenceText(point)}`;
  return subject.opens(title, { kind: 'triage', judge, confidence: point.confidence, part });
}

function drawTriage(subject: JudgesContext, judges: Triaged[], width: number): Scene {
  const errorOf = ({ errorRate }: TriagePoint) => errorRate.value ?? 0;
  const worst = Math.max(0.05, ...judges.flatMap(({ triage }) => triage.points.map(errorOf)));
  const { marks, place, height } = plot(
    width,
    { title: 'Share that the judge decides alone', inPercent: true },
    { title: 'Errors among those', inPercent: true, domain: [0, worst] },
    keysFor(judges),
  );
  const curves = judges.flatMap(({ name, series, triage: { points } }): Mark[] => {
    const at = (point: TriagePoint) => place(point.share, errorOf(point));
    const stride = Math.ceil(points.length / MOST_MARKERS);
    const markers = points
      .filter((_, index) => (points.length - 1 - index) % stride === 0)
      .map((point) => {
        const hint = `From a confidence of ${confidenceText(point)}, ${name} decides ${percent(point.share)} and errs on ${withInterval(point.errorRate, 'percent')}`;
        return group(
          [target(at(point)), marker(at(point), series)],
          hint,
          partOpens(subject, name, point, 'decided'),
        );
      });
    return [line(points.map(at), paintOf(series), { strokeWidth: 1.5 }), ...markers];
  });
  return { width, height, marks: [...marks, ...curves] };
}

function sentence(subject: JudgesContext, { name, triage }: Triaged): Prose {
  const { observed, assured } =
    triage.targets.find(({ errorRate }) => errorRate === QUOTED_TARGET) ?? {};
  const limit = percent(QUOTED_TARGET);
  if (!observed)
    return [`No confidence level keeps both ${name}’s errors and its misses within ${limit}.`];
  const share = (point: TriagePoint) => ({
    text: percent(point.share),
    opens: partOpens(subject, name, point, 'decided'),
  });
  return [
    `Erring on at most ${limit}, and letting through at most ${limit} of the ${subject.positive}, ${name} decides `,
    share(observed),
    ...(assured
      ? [' of these items, or ', share(assured), ' allowing for sampling error.']
      : [' of these items, but none allowing for sampling error.']),
  ];
}

export function triagePanel(subject: JudgesContext, overlay: ShownJudge[]): Panel | null {
  const judges = overlay.filter(isTriaged);
  if (judges.length === 0) return null;
  return {
    title: titleFor('Triage', judges),
    caption: 'The judge takes what it is surest of, and people take the rest',
    span: 3,
    figure: { table: null, draw: (width) => drawTriage(subject, judges, width) },
    notes: judges.map((judge) => sentence(subject, judge)),
  };
}

export function triageTargetsPanel(subject: JudgesContext, judge: ShownJudge): Panel | null {
  if (!isTriaged(judge)) return null;
  const { name, triage } = judge;
  const cells = (point: TriagePoint | null): Cell[] => {
    if (!point) return [{ text: 'none' }, BLANK, BLANK, BLANK, BLANK, countCell(triage.items)];
    const opens = (part: keyof typeof PARTS) => partOpens(subject, name, point, part);
    return [
      { text: confidenceText(point), exact: { value: point.confidence } },
      { ...numberCell(point.share, 'percent'), opens: opens('decided') },
      estimateCell(point.errorRate, {
        format: 'percent',
        opens: point.errorRate.count > 0 ? opens('errors') : undefined,
      }),
      countCell(point.missed, opens('missed')),
      estimateCell(point.missRate, { format: 'percent' }),
      countCell(triage.items - point.decided, opens('deferred')),
    ];
  };
  return {
    title: `Triage targets: ${name}`,
    caption: 'How much the judge could decide alone at each error rate',
    table: {
      columns: [
        label('Errors and misses within'),
        label('Basis'),
        ...['From confidence', 'Decides', 'Error rate', 'Missed', 'Miss rate', 'To people'].map(
          (name) => ({
            name,
          }),
        ),
      ],
      rows: triage.targets.flatMap(({ errorRate, observed, assured }) => [
        [{ text: percent(errorRate) }, { text: 'Observed' }, ...cells(observed)],
        [{ text: percent(errorRate) }, { text: 'Upper bound' }, ...cells(assured)],
      ]),
    },
    notes: [
      [
        '“Observed” was tuned on these items and flatters the judge. “Upper bound” keeps both intervals within the target. Undecided items count against the judge. Failures always go to people.',
      ],
    ],
  };
}
