import { REASONS } from '../../stats/reasons.ts';
import { matrix, type Square, shade } from '../charts/matrix.ts';
import { type Panel, present, type Table } from '../document/model.ts';
import { number, withInterval } from '../document/numbers.ts';
import type { AgreementContext } from '../document/subject.ts';
import {
  BLANK,
  countCell,
  estimateCell,
  label,
  numberCell,
  termColumn,
  undefinedCell,
} from '../document/tables.ts';
import { FEW_ITEMS } from '../estimates/provisional.ts';
import { isMissing } from '../estimates/types.ts';
import type { RaterPair } from './types.ts';

const MOST_RATERS = 30;
/** With more options than this the table would be too wide, so it shows only accuracy. */
const MOST_PROFILE_OPTIONS = 8;

function pairOpens(subject: AgreementContext, { raters }: RaterPair, outcome: 'all' | 'disagreed') {
  const title = `${raters.join(' and ')} ${outcome === 'all' ? 'both labelled' : 'disagree'}`;
  return subject.opens(title, { kind: 'pair', raters, outcome });
}

const disagreements = ({ percent }: RaterPair) => percent.total - percent.count;

function pairsTable(subject: AgreementContext): Table {
  const { pairs } = subject.question.agreement;
  const weighted = pairs.some(({ weightedKappa }) => weightedKappa)
    ? [
        termColumn('weightedKappa', 'Linear weights'),
        termColumn('weightedKappa', 'Quadratic weights'),
      ]
    : [];
  return {
    columns: [
      label('Raters'),
      { name: 'Items' },
      { name: 'Disagree' },
      termColumn('percent', 'Agree'),
      termColumn('kappa', 'Kappa'),
      ...weighted,
    ],
    rows: pairs.map((pair) => {
      const provisional = pair.items < FEW_ITEMS;
      const { linear, quadratic } = pair.weightedKappa ?? {};
      return [
        { text: pair.raters.join(' and ') },
        countCell(pair.items, pairOpens(subject, pair, 'all')),
        countCell(disagreements(pair), pairOpens(subject, pair, 'disagreed')),
        estimateCell(pair.percent, { format: 'percent', provisional }),
        estimateCell(pair.kappa, { provisional }),
        ...[linear, quadratic]
          .slice(0, weighted.length)
          .map((kappa) => (kappa ? estimateCell(kappa, { provisional }) : BLANK)),
      ];
    }),
  };
}

function squareOf(subject: AgreementContext, pair: RaterPair): Square {
  const { kappa, items, raters } = pair;
  const split = disagreements(pair);
  const about = `${raters.join(' and ')} disagree on ${split} of ${subject.items(items)}`;
  const opens = items > 0 ? pairOpens(subject, pair, split > 0 ? 'disagreed' : 'all') : undefined;
  if (kappa.value === null) {
    const hint = `${about}. Kappa is undefined. ${kappa.reason}`;
    return {
      text: '–',
      note: items === 0 ? 'none shared' : 'undefined',
      hint,
      fill: 'grid',
      strength: 0.5,
      ink: 'muted',
      opens,
    };
  }
  const isFew = items < FEW_ITEMS;
  return {
    text: number(kappa.value) + (isFew ? '†' : ''),
    note: `${split} of ${items} split`,
    hint: `${about}. Kappa ${withInterval(kappa)}${isFew ? ', provisional' : ''}`,
    fill: kappa.value < 0 ? 'danger' : 'series0',
    strength: shade(Math.abs(kappa.value)),
    opens,
  };
}

export function heatMapPanel(subject: AgreementContext): Panel | null {
  const { pairs, byRater } = subject.question.agreement;
  const sharing = byRater.filter(({ items }) => items > 0);
  const busiest = new Set(sharing.toSorted((a, b) => b.items - a.items).slice(0, MOST_RATERS));
  const raters = sharing.filter((rater) => busiest.has(rater)).map(({ rater }) => rater);
  if (raters.length < 3) return null;
  const keyOf = (names: (string | undefined)[]) => JSON.stringify(names.toSorted());
  const byNames = new Map(pairs.map((pair) => [keyOf(pair.raters), pair]));
  const squareAt = (row: number, column: number) => {
    const pair = column <= row && byNames.get(keyOf([raters[row + 1], raters[column]]));
    return pair ? squareOf(subject, pair) : undefined;
  };
  return {
    title: 'Rater by rater',
    caption: present([
      'Cohen’s kappa for each pair',
      sharing.length > raters.length &&
        ` among the ${raters.length} busiest of ${sharing.length} raters`,
      pairs.some(({ items }) => items > 0 && items < FEW_ITEMS) && '. † is provisional',
      pairs.some(({ kappa }) => kappa.value === null) && '. A dash is undefined',
    ]).join(''),
    span: raters.length <= 7 ? 2 : undefined,
    figure: {
      table: pairsTable(subject),
      draw: (width) =>
        matrix({ rows: raters.slice(1), columns: raters.slice(0, -1), squareAt }, width),
    },
  };
}

/** Only for two raters. With more, the heat map has this table. */
export function pairsPanel(subject: AgreementContext): Panel | null {
  if (subject.question.agreement.raters > 2) return null;
  const caption = 'Cohen’s kappa, with its weighted forms on an ordered scale';
  return { title: 'The pair of raters', caption, table: pairsTable(subject) };
}

export function leftOutPanel(subject: AgreementContext): Panel {
  const { byRater, alpha } = subject.question.agreement;
  const rows = byRater
    .filter(({ items }) => items > 0)
    .sort((a, b) => (b.alphaWithout.value ?? -2) - (a.alphaWithout.value ?? -2));
  return {
    title: 'Each rater left out',
    caption: `With everyone, alpha is ${alpha.value === null ? 'undefined' : number(alpha.value, 'fine')}. A rise means that this rater differs from the rest`,
    span: 3,
    table: {
      columns: [label('Rater'), { name: 'Items' }, termColumn('alphaWithout'), { name: 'Change' }],
      rows: rows.map(({ rater, items, alphaWithout }) => {
        const change =
          alpha.value === null || alphaWithout.value === null
            ? null
            : alphaWithout.value - alpha.value;
        const cell = change === null ? BLANK : numberCell(change, 'fine');
        return [
          { text: rater },
          countCell(
            items,
            subject.opens(`${rater} and another rater`, { kind: 'agreement', rater }),
          ),
          estimateCell(alphaWithout, { format: 'fine', provisional: items < FEW_ITEMS }),
          {
            ...cell,
            text: (change ?? 0) > 0 && /^\d/.test(cell.text) ? `+${cell.text}` : cell.text,
          },
        ];
      }),
    },
  };
}

export function profilesPanel(subject: AgreementContext): Panel {
  const { agreement, options } = subject.question;
  const { dawidSkene } = agreement;
  const heading = {
    title: 'Rater profiles',
    caption:
      'Dawid–Skene: how often each rater gives each answer when a model of all raters infers it',
  };
  if (isMissing(dawidSkene)) return { ...heading, notes: [[`Undefined. ${dawidSkene.reason}`]] };
  const shown = options.length <= MOST_PROFILE_OPTIONS ? options : [];
  return {
    ...heading,
    table: {
      columns: [
        label('Rater'),
        termColumn('dawidSkene', 'Accuracy'),
        ...shown.map(({ name }) => ({ name: `When ${name}` })),
      ],
      rows: dawidSkene.profiles.map(({ rater, accuracy, confusion }) => [
        {
          text: rater,
          opens: subject.opens(`${rater} and another rater`, { kind: 'agreement', rater }),
        },
        accuracy === null ? undefinedCell(REASONS.shares_no_item) : numberCell(accuracy),
        ...shown.map((_, option) => {
          const right = confusion[option]?.[option];
          return right === undefined ? BLANK : numberCell(right);
        }),
      ]),
    },
    notes: present([
      [
        'The model assumes that raters err independently, and is overconfident on small data. It is never the reference.',
      ],
      !dawidSkene.converged && [`It had not converged after ${dawidSkene.iterations} iterations.`],
    ]),
  };
}
