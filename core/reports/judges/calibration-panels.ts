import { DASHED, group, line, marker, paintOf, target, text } from '../charts/marks.ts';
import { plot } from '../charts/plot.ts';
import { type Cell, type Mark, type Panel, present, type Scene } from '../document/model.ts';
import { integer, number, withInterval } from '../document/numbers.ts';
import type { JudgesContext } from '../document/subject.ts';
import {
  countCell,
  estimateCell,
  explainedTable,
  label,
  numberCell,
  termColumn,
  undefinedCell,
} from '../document/tables.ts';
import { FEW_IN_CLASS, FEW_ITEMS } from '../estimates/provisional.ts';
import { isMissing } from '../estimates/types.ts';
import type { RecalibrationMethod } from '../options.ts';
import { judged, keysFor, type ShownJudge, titleFor } from './shown-judges.ts';
import type { Calibration, Ece, ProbabilityScores, ReliabilityBin } from './types.ts';

const ROW_NAMES: Record<RecalibrationMethod, string> = {
  platt: 'Platt',
  isotonic: 'Isotonic',
};

const COUNT_ROW = 15;
const compact = new Intl.NumberFormat('en', { notation: 'compact' });

type Calibrated = ShownJudge & { calibration: Calibration };

const isCalibrated = (judge: ShownJudge): judge is Calibrated => !isMissing(judge.calibration);

function binOpens(subject: JudgesContext, judge: string, { lower, upper }: ReliabilityBin) {
  return subject.opens(`${judge} gave a probability of ${lower} to ${upper}`, {
    kind: 'bin',
    judge,
    lower,
    upper,
  });
}

function drawReliability(subject: JudgesContext, judges: Calibrated[], width: number): Scene {
  const { marks, place, height } = plot(
    width,
    { title: `Judge’s probability of ${subject.positive}` },
    { title: `Share ${subject.positive} by humans` },
    keysFor(judges),
  );
  const curves = judges.flatMap(({ name, series, calibration }, row): Mark[] => {
    const paint = paintOf(series);
    const countsAt = height + 10 + row * COUNT_ROW;
    const bins = calibration.bins.map((bin) => ({
      bin,
      at: place(bin.meanProbability, bin.rate.value ?? 0),
    }));
    return [
      line(
        bins.map(({ at }) => at),
        paint,
        { strokeWidth: 1.25, opacity: 0.55 },
      ),
      marker([44, countsAt], series),
      ...bins.map(({ bin, at }) => {
        const { rate, items, meanProbability, lower, upper } = bin;
        const ends = rate.value === null || rate.low === null ? [] : [rate.low, rate.high];
        const parts = present([
          target(at),
          ends.length > 0 &&
            line(
              ends.map((end) => place(meanProbability, end)),
              paint,
              { opacity: 0.25 },
            ),
          marker(at, series, items < FEW_IN_CLASS),
        ]);
        const hint = `${name}: ${subject.items(items)} at a mean probability of ${number(meanProbability)}; ${withInterval(rate, 'wholePercent')} are ${subject.positive}`;
        const count = text([place((lower + upper) / 2, 0)[0], countsAt], compact.format(items), {
          anchor: 'middle',
          size: 10.5,
        });
        return {
          tag: 'g',
          children: [group(parts, hint, binOpens(subject, name, bin)), count],
        } satisfies Mark;
      }),
    ];
  });
  return {
    width,
    height: height + 4 + judges.length * COUNT_ROW,
    marks: [
      ...marks,
      line([place(0, 0), place(1, 1)], 'muted', DASHED),
      text([0, height + 10], 'Items', { size: 10.5 }),
      ...curves,
    ],
  };
}

export function reliabilityPanel(subject: JudgesContext, overlay: ShownJudge[]): Panel | null {
  const judges = overlay.filter(isCalibrated);
  if (judges.length === 0) return null;
  return {
    title: titleFor('Reliability', judges),
    caption: `Above the diagonal, the probability is too low. Hollow: under ${FEW_IN_CLASS} items`,
    span: 2,
    figure: {
      draw: (width) => drawReliability(subject, judges, width),
      table: {
        columns: [
          label('Judge'),
          label('Bin'),
          { name: 'Items' },
          { name: 'Stated' },
          { name: 'Observed' },
        ],
        rows: judges.flatMap(({ name, calibration }) =>
          calibration.bins.map((bin) => [
            { text: name },
            { text: `${bin.lower.toFixed(1)}–${bin.upper.toFixed(1)}` },
            countCell(bin.items, binOpens(subject, name, bin)),
            numberCell(bin.meanProbability),
            estimateCell(bin.rate, { provisional: bin.items < FEW_ITEMS }),
          ]),
        ),
      },
    },
  };
}

function eceCell(ece: Ece): Cell {
  if (!ece.tooFewItems) return estimateCell(ece);
  return {
    ...undefinedCell('ECE is shown from 100 items. With fewer it is mostly noise.'),
    text: 'withheld',
  };
}

export function calibrationPanel(subject: JudgesContext, judge: ShownJudge): Panel | null {
  if (!isCalibrated(judge)) return null;
  const { brier, logLoss, ece, equalMass, slope, intercept, corp, murphy, clipped, items } =
    judge.calibration;
  const style = { provisional: judge.provisional, opens: judged(subject, judge) };
  const fine = (value: number) => number(value, 'fine');
  return {
    title: `Calibration measures: ${judge.name}`,
    caption: `Brier score and its parts, log loss, ECE and slope, on ${subject.items(items)}`,
    table: explainedTable([
      ['brier', estimateCell(brier, style)],
      ['logLoss', estimateCell(logLoss, style)],
      ['ece', eceCell(ece), 'equal width'],
      ['ece', eceCell(equalMass.ece), 'equal mass'],
      ['slope', estimateCell(slope, style)],
      ['intercept', estimateCell(intercept, style)],
    ]),
    notes: present([
      !isMissing(corp) && [
        `Brier score = miscalibration ${fine(corp.miscalibration)} − discrimination ${fine(corp.discrimination)} + uncertainty ${fine(corp.uncertainty)} (isotonic, exact).`,
      ],
      !isMissing(murphy) && [
        `By bins: reliability ${fine(murphy.reliability)} − resolution ${fine(murphy.resolution)} + uncertainty ${fine(murphy.uncertainty)}, with a remainder of ${fine(murphy.remainder)}.`,
      ],
      clipped > 0 && [
        `Probabilities within a millionth of 0 or 1 were clipped for log loss, slope and intercept, and can dominate them: ${integer(clipped)} of ${integer(items)}.`,
      ],
    ]),
  };
}

export function recalibrationPanel(_: JudgesContext, judge: ShownJudge): Panel | null {
  const calibration = isCalibrated(judge) ? judge.calibration : judge.scores;
  if (!calibration) return null;
  const { provisional } = judge;
  const scores = ({ brier, logLoss, ece }: ProbabilityScores) => [
    estimateCell(brier, { provisional }),
    estimateCell(logLoss, { provisional }),
    eceCell(ece),
  ];
  const methods = (['platt', 'isotonic'] as const).map((method) => {
    const fit = calibration.recalibration[method];
    const suffix =
      method === calibration.suggestedRecalibration && !isMissing(fit) ? ' (suggested)' : '';
    const cells = isMissing(fit)
      ? Array.from({ length: 3 }, () => undefinedCell(fit.reason))
      : scores(fit);
    return [{ text: ROW_NAMES[method] + suffix }, ...cells];
  });
  return {
    title: `Recalibration: ${judge.name}`,
    caption: 'Platt and isotonic fits, each scored on tasks that it was not fitted to',
    table: {
      columns: [
        label('Probabilities'),
        termColumn('brier'),
        termColumn('logLoss'),
        termColumn('ece'),
      ],
      rows: isCalibrated(judge)
        ? [[{ text: 'As given' }, ...scores(judge.calibration)], ...methods]
        : methods,
    },
    notes: [
      [
        'Platt fits one curve and suits small samples. Isotonic fits any rising shape, and needs about 1,000 labels.',
      ],
    ],
    recalibrates: {
      judge: judge.name,
      methods: (['platt', 'isotonic'] as const).filter(
        (method) => !isMissing(calibration.recalibration[method]),
      ),
    },
  };
}
