import type { Confusion } from '../../stats/classification.ts';
import { matrix, type Square, shade } from '../charts/matrix.ts';
import type { Panel } from '../document/model.ts';
import { integer } from '../document/numbers.ts';
import type { JudgesContext } from '../document/subject.ts';
import { countCell, label } from '../document/tables.ts';
import type { ShownJudge } from './shown-judges.ts';

/**
 * Without this sentence, a reader who divides the counts would get a different recall from the
 * page's.
 */
function aboutCounts({ nouns }: JudgesContext, { weightedConfusion }: ShownJudge): string {
  const real = `These count the labelled ${nouns}.`;
  if (!weightedConfusion) return `${real} The rates weight each by the number that it stands for.`;
  const about = (cell: keyof Confusion) => integer(Math.round(weightedConfusion[cell]));
  return `${real} The rates come from what they stand for: about ${about('tp')} caught, ${about('fn')} missed, ${about('fp')} wrongly flagged and ${about('tn')} rightly cleared.`;
}

/**
 * Rows are the reference, and columns the judge. A binary question has its positive option first.
 */
export function confusionPanel(subject: JudgesContext, judge: ShownJudge): Panel | null {
  const { name, table, weightedTable, items } = judge;
  if (!table || items === 0) return null;
  const { positive } = subject.question;
  const options = subject.question.options
    .map((option, position) => ({ ...option, position }))
    .sort((a, b) => Number(b.id === positive) - Number(a.id === positive));
  const squares = options.map((truth) => {
    const counts = table[truth.position] ?? [];
    const total = counts.reduce((sum, count) => sum + count, 0);
    return options.map((said): Square & { count: number } => {
      const count = counts[said.position] ?? 0;
      const title = `is ${subject.word(truth.id)}, and ${name} says ${subject.word(said.id)}`;
      const opens = subject.opens(title, {
        kind: 'table',
        judge: name,
        reference: truth.id,
        verdict: said.id,
      });
      const weight = weightedTable?.[truth.position]?.[said.position];
      const standsFor = weight ? `, standing for about ${integer(Math.round(weight))}` : '';
      const square = {
        count,
        text: integer(count),
        hint: `${subject.items(count)}${standsFor}: ${title}`,
      };
      if (count === 0) return { ...square, fill: 'grid', strength: 0.4, ink: 'muted' };
      const strength = shade(count / total);
      if (said === truth) return { ...square, opens, fill: 'series0', strength };
      if (positive === null) return { ...square, opens, fill: 'series1', strength };
      return truth.id === positive
        ? { ...square, opens, note: 'missed', fill: 'dangerSoft', ink: 'danger', strength: 1 }
        : {
            ...square,
            opens,
            note: count === 1 ? 'false alarm' : 'false alarms',
            fill: 'warningSoft',
            ink: 'warning',
            strength: 1,
          };
    });
  });
  const named = (verb: string) =>
    options.map((option) =>
      positive === null ? option.name : `${verb} ${subject.word(option.id)}`,
    );
  return {
    title: `${name} against humans`,
    caption: positive === null ? 'Rows are the reference, and columns the judge' : undefined,
    notes: weightedTable ? [[aboutCounts(subject, judge)]] : undefined,
    span: options.length <= 4 ? 2 : 3,
    figure: {
      draw: (width) =>
        matrix(
          {
            rows: named('is'),
            columns: named('says'),
            squareAt: (row, column) => squares[row]?.[column],
          },
          width,
        ),
      table: {
        columns: [
          label('Reference'),
          ...options.map((option) => ({ name: `Says ${option.name}` })),
        ],
        rows: options.map((truth, row) => [
          { text: truth.name },
          ...(squares[row] ?? []).map(({ count, opens }) => countCell(count, opens)),
        ]),
      },
    },
  };
}
