import { counted } from '../../util/plural.ts';
import { type DotRow, dotPlot } from '../charts/dot-plot.ts';
import { HUMAN } from '../charts/marks.ts';
import { type Panel, present } from '../document/model.ts';
import type { RateContext } from '../document/subject.ts';
import {
  BLANK,
  countCell,
  estimateCell,
  isThinSample,
  label,
  numberCell,
  termColumn,
} from '../document/tables.ts';
import type { JudgeRate, TrueRate } from './types.ts';

function flaggedBy(subject: RateContext, { option }: TrueRate, judge: string) {
  return subject.opens(`${judge} says ${subject.word(option)}`, {
    kind: 'verdicts',
    judge,
    flagged: option,
  });
}

function sampled(subject: RateContext, { option, positives }: TrueRate) {
  if (positives === 0) return undefined;
  return subject.opens(`${subject.word(option)} in the labelled sample`, {
    kind: 'sample',
    positive: option,
  });
}

export function comparisonPanel(subject: RateContext, lead: string | undefined): Panel {
  const { trueRates, type } = subject.question;
  const humanDot = (rate: TrueRate) => ({
    estimate: rate.humanOnly,
    about: 'Humans only',
    series: HUMAN,
    opens: sampled(subject, rate),
  });
  const judgeDots = (rate: TrueRate, { judge, raw, corrected }: JudgeRate) =>
    present([
      {
        estimate: raw,
        about: `${judge}, raw`,
        series: 1,
        opens: flaggedBy(subject, rate, judge),
      },
      hasCorrection && {
        estimate: corrected,
        about: `${judge}, corrected`,
        series: 0,
        opens: sampled(subject, rate),
      },
    ]);
  const hasCorrection = trueRates.some(
    ({ design, judges }) =>
      design !== 'census' && judges.some(({ corrected }) => corrected.value !== null),
  );
  const rows = trueRates.flatMap((rate): DotRow[] =>
    type === 'binary'
      ? [
          { name: 'Humans only', dots: [humanDot(rate)] },
          ...rate.judges.map((own) => ({ name: own.judge, dots: judgeDots(rate, own) })),
        ]
      : [
          {
            name: subject.optionName(rate.option),
            dots: [
              humanDot(rate),
              ...rate.judges
                .filter(({ judge }) => judge === lead)
                .flatMap((own) => judgeDots(rate, own)),
            ],
          },
        ],
  );
  const whose = type === 'binary' ? 'Judge' : lead;
  const keys = present([
    { name: 'Humans only', series: HUMAN },
    lead !== undefined && { name: `${whose}, raw`, series: 1 },
    hasCorrection && { name: `${whose}, corrected`, series: 0 },
  ]);
  const ends = rows.flatMap(({ dots }) =>
    dots.map(({ estimate }) => (estimate.value === null ? 0 : (estimate.high ?? estimate.value))),
  );
  const domain: [number, number] = [0, Math.max(0.05, ...ends)];
  const title = type === 'binary' ? `Share ${subject.positive}` : 'Share with this answer';
  return {
    title: 'Estimates side by side',
    caption: 'Lines are 95% intervals',
    span: 4,
    figure: {
      table: null,
      draw: (width) => dotPlot({ rows, keys, axis: { title, domain, inPercent: true } }, width),
    },
  };
}

export function ratesPanel(subject: RateContext): Panel {
  const { trueRates } = subject.question;
  const all = trueRates.flatMap(({ judges }) => judges);
  const hasMany = trueRates.length > 1;
  const hasJudges = all.length > 0;
  const hasLambda = all.some(({ lambda }) => lambda !== null);
  const failures = subject.question.excluded.judgeFailures.count;
  const rows = trueRates.flatMap((rate) => {
    const option = hasMany && { text: subject.optionName(rate.option) };
    const humans = present([
      option,
      { text: 'Humans only', term: 'humanOnly' as const },
      hasJudges && BLANK,
      estimateCell(rate.humanOnly, {
        format: 'percent',
        provisional: isThinSample(rate),
        opens: sampled(subject, rate),
      }),
      hasLambda && BLANK,
      countCell(rate.labelled, subject.opens('the labelled sample', { kind: 'sample' })),
      hasJudges && BLANK,
    ]);
    const judges = rate.judges.map(
      ({ judge, raw, corrected, lambda, labelled, unlabelled, provisional, clipped }) => {
        const cell = estimateCell(corrected, {
          format: 'percent',
          provisional,
          opens: sampled(subject, rate),
        });
        return present([
          option,
          { text: judge, judge },
          estimateCell(raw, {
            format: 'percent',
            opens: raw.count > 0 ? flaggedBy(subject, rate, judge) : undefined,
          }),
          clipped
            ? {
                ...cell,
                reason:
                  cell.reason ??
                  'The estimate or its interval fell outside 0 to 100%, and was clipped.',
              }
            : cell,
          hasLambda && (lambda === null ? BLANK : numberCell(lambda)),
          countCell(labelled),
          countCell(unlabelled),
        ]);
      },
    );
    return [humans, ...judges];
  });
  return {
    title: 'Rates',
    table: {
      columns: present([
        hasMany && label('Option'),
        label('Source'),
        hasJudges && termColumn('raw', 'Raw rate'),
        termColumn(hasJudges ? 'corrected' : 'humanOnly', 'True rate'),
        hasLambda && termColumn('lambda'),
        { name: 'Labelled' },
        hasJudges && { name: 'Unlabelled' },
      ]),
      rows,
    },
    notes: present([
      failures > 0 && [
        `A raw rate is of the judge’s answers, and its interval allows for ${counted(failures, 'judge failure')}. A true rate is of all the ${subject.nouns}.`,
      ],
    ]),
  };
}
