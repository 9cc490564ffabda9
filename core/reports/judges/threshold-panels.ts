import type { Confusion } from '../../stats/classification.ts';
import { DASHED, group, line, marker, paintOf, target } from '../charts/marks.ts';
import { plot } from '../charts/plot.ts';
import type { Mark, Panel, Point, Prose, ReportView, Scene } from '../document/model.ts';
import { integer, number, percent } from '../document/numbers.ts';
import type { JudgesContext } from '../document/subject.ts';
import { countCell, label, numberCell } from '../document/tables.ts';
import { isMissing } from '../estimates/types.ts';
import { type Cells, keysFor, type ShownJudge, titleFor } from './shown-judges.ts';
import type { Ranking, ThresholdPoint } from './types.ts';

type Ranked = ShownJudge & { ranking: Ranking };

type Counts = Confusion & Pick<ThresholdPoint, 'weighted'>;

const shareOf = (part: keyof Confusion, rest: keyof Confusion) => (counts: Counts) => {
  const cells = counts.weighted ?? counts;
  return cells[part] / (cells[part] + cells[rest]);
};
const recallOf = shareOf('tp', 'fn');
const alarmsOf = shareOf('fp', 'tn');
const precisionOf = shareOf('tp', 'fp');

const CURVES = { roc: 'ROC', precision: 'Precision–recall' } as const;
type Curve = keyof typeof CURVES;

const TABLE_THRESHOLDS = [0.9, 0.7, 0.5, 0.3, 0.1];

/**
 * Converts a probability to the score at the same position in the judge's range, if the judge gives
 * scores.
 */
function placeOn({ scores }: ShownJudge, share: number): number {
  return scores ? scores.least + share * (scores.most - scores.least) : share;
}

/**
 * The point that flags the same items as the threshold, or the strictest point if the threshold
 * flags nothing.
 */
function indexAt({ points }: Ranking, threshold: number): number {
  return Math.max(
    0,
    points.findLastIndex((point) => point.threshold >= threshold),
  );
}

/**
 * The threshold rounded down, but not past the next point, so that it still flags the same items.
 */
function thresholdText({ points }: Ranking, index: number): string {
  const [threshold = 0, next = -Infinity] = [
    points[index]?.threshold,
    points[index + 1]?.threshold,
  ];
  if (threshold > 1 && Number.isInteger(threshold)) return String(threshold);
  const floors = [2, 3, 4, 5, 6].map((places) =>
    (Math.floor(threshold * 10 ** places + 1e-9) / 10 ** places).toFixed(places),
  );
  return (
    floors.find((text) => Number(text) > next && threshold - Number(text) < 0.0005) ??
    String(threshold)
  );
}

function cellOpens(
  subject: JudgesContext,
  { name, ranking }: Ranked,
  index: number,
  what: string,
  cells: Cells,
) {
  const threshold = ranking.points[index]?.threshold ?? 0;
  const title = `${what} by ${name} from ${thresholdText(ranking, index)}`;
  return subject.opens(title, { kind: 'threshold', judge: name, threshold, cells });
}

function readout(
  subject: JudgesContext,
  judge: Ranked,
  index: number,
  point: ThresholdPoint,
): Prose {
  const count = (cell: Cells[number], what: string) => ({
    text: integer(point[cell]),
    opens: point[cell] > 0 ? cellOpens(subject, judge, index, what, [cell]) : undefined,
  });
  const weighted = point.weighted ? ', weighted' : '';
  return [
    `From ${thresholdText(judge.ranking, index)}, ${judge.name} catches `,
    count('tp', 'caught'),
    ` (${percent(recallOf(point))}${weighted}), misses `,
    count('fn', 'missed'),
    ' and wrongly flags ',
    count('fp', 'wrongly flagged'),
    ` (${percent(alarmsOf(point))}${weighted}). Precision is ${number(precisionOf(point))}.`,
  ];
}

function draw(subject: JudgesContext, judges: Ranked[], curve: Curve, width: number) {
  const isRoc = curve === 'roc';
  const [across, up] = isRoc ? ['False alarm rate', 'Recall'] : ['Recall', 'Precision'];
  const { marks, place, height } = plot(width, { title: across }, { title: up }, keysFor(judges));
  const at = (point: Counts): Point =>
    isRoc ? place(alarmsOf(point), recallOf(point)) : place(recallOf(point), precisionOf(point));
  const curves = judges.flatMap(
    ({ name, series, ranking, confusion, weightedConfusion }): Mark[] => {
      const points = ranking.points.map(at);
      // Precision does not vary linearly between thresholds, so its curve is steps.
      const path = isRoc
        ? [place(0, 0), ...points]
        : points.flatMap(([x, y], index): Point[] => [
            [(points[index - 1] ?? place(0, 0))[0], y],
            [x, y],
          ]);
      const chance = isRoc
        ? [place(0, 0), place(1, 1)]
        : [place(0, ranking.prevalence), place(1, ranking.prevalence)];
      const drawn = [
        line(chance, 'muted', { ...DASHED, opacity: 0.6 / judges.length }),
        line(path, paintOf(series), { strokeWidth: 1.75 }),
      ];
      if (confusion.tp === null || confusion.tp + confusion.fp === 0) return drawn;
      const own = at(weightedConfusion ?? confusion);
      const opens = subject.opens(`flagged by ${name}`, {
        kind: 'confusion',
        judge: name,
        cells: ['tp', 'fp'],
      });
      return [...drawn, group([target(own), marker(own, series)], `${name}’s own verdicts`, opens)];
    },
  );
  return { scene: { width, height, marks: [...marks, ...curves] } satisfies Scene, at };
}

function thresholdTable(subject: JudgesContext, judges: Ranked[]) {
  return {
    columns: [
      label('Judge'),
      label('From'),
      { name: 'Recall' },
      { name: 'Precision' },
      { name: 'Missed' },
      { name: 'False alarms' },
    ],
    rows: judges.flatMap((judge) =>
      [
        ...new Set(
          TABLE_THRESHOLDS.map((threshold) => indexAt(judge.ranking, placeOn(judge, threshold))),
        ),
      ].flatMap((index) => {
        const point = judge.ranking.points[index];
        if (!point) return [];
        return [
          [
            { text: judge.name },
            { text: thresholdText(judge.ranking, index) },
            numberCell(recallOf(point)),
            numberCell(precisionOf(point)),
            countCell(point.fn, cellOpens(subject, judge, index, 'missed', ['fn'])),
            countCell(point.fp, cellOpens(subject, judge, index, 'wrongly flagged', ['fp'])),
          ],
        ];
      }),
    ),
  };
}

/** The screen has one curve and a threshold to drag. An export has both curves. */
export function thresholdPanels(
  subject: JudgesContext,
  overlay: ShownJudge[],
  focus: ShownJudge[],
  view?: ReportView,
): Panel[] {
  const judges = overlay.filter((judge): judge is Ranked => !isMissing(judge.ranking));
  const dragged = judges.find((judge) => focus.includes(judge)) ?? judges[0];
  if (!dragged) return [];
  const table = thresholdTable(subject, judges);
  if (!view) {
    return (['roc', 'precision'] as const).map((curve) => ({
      title: titleFor(`${CURVES[curve]} curve`, judges),
      caption: 'A marker is a judge’s own verdicts, and the dashed line is guessing',
      span: 2,
      figure: {
        table: curve === 'roc' ? table : null,
        draw: (width) => draw(subject, judges, curve, width).scene,
      },
    }));
  }

  const curve = view.curve === 'precision' ? 'precision' : 'roc';
  const { ranking, series } = dragged;
  const current = indexAt(ranking, view.threshold ?? placeOn(dragged, 0.5));
  const point = ranking.points[current];
  if (!point) return [];
  const drawWithSlider = (width: number): Scene => {
    const { scene, at } = draw(subject, judges, curve, width);
    const stops = ranking.points.map((each) => ({ at: at(each), threshold: each.threshold }));
    const text = `${thresholdText(ranking, current)}: recall ${percent(recallOf(point))}, false alarms ${percent(alarmsOf(point))}`;
    return { ...scene, slider: { stops, current, text, paint: paintOf(series) } };
  };
  return [
    {
      title: titleFor('Threshold', judges),
      caption: 'Drag the ring to trade misses against false alarms',
      span: 2,
      choice: {
        of: 'curve',
        label: 'Curve',
        chosen: curve,
        among: Object.entries(CURVES).map(([id, name]) => ({ id, name })),
      },
      figure: { table, draw: drawWithSlider },
      recalibrates: { judge: dragged.name, methods: [{ threshold: point.threshold }] },
      notes: [
        [
          ...readout(subject, dragged, current, point),
          ' A threshold tuned here will do worse on new items.',
        ],
      ],
    },
  ];
}
