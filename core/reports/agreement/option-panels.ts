import { dotPlot } from '../charts/dot-plot.ts';
import { HUMAN } from '../charts/marks.ts';
import type { Panel } from '../document/model.ts';
import { integer } from '../document/numbers.ts';
import type { AgreementContext } from '../document/subject.ts';
import { countCell, estimateCell, label, termColumn } from '../document/tables.ts';
import { FEW_IN_CLASS } from '../estimates/provisional.ts';

export function optionsPanel(subject: AgreementContext): Panel {
  const { options, alpha } = subject.question.agreement;
  const rows = options.map((each) => ({
    ...each,
    name: subject.optionName(each.option),
    opens: subject.opens(`a rater said ${subject.word(each.option)}`, {
      kind: 'agreement',
      option: each.option,
    }),
  }));
  const table = {
    columns: [
      label('Option'),
      { name: 'Items' },
      termColumn('prevalence'),
      termColumn('specific'),
      termColumn('alpha', 'Alpha'),
    ],
    rows: rows.map(({ name, items, opens, prevalence, specific, alpha }) => {
      const provisional = items < FEW_IN_CLASS;
      return [
        { text: name },
        countCell(items, opens),
        estimateCell(prevalence, { format: 'percent' }),
        estimateCell(specific, { format: 'percent', provisional }),
        estimateCell(alpha, { provisional }),
      ];
    }),
  };
  const title = 'Agreement by option';
  if (subject.question.type === 'binary') {
    return { title, caption: 'How common each answer is, and how often raters share it', table };
  }
  const dots = rows.map(({ name, items, opens, alpha }) => ({
    name,
    note: integer(items),
    dots: [
      {
        estimate: alpha,
        about: `${name}, chosen on ${subject.items(items)}`,
        series: HUMAN,
        hollow: items < FEW_IN_CLASS,
        opens,
      },
    ],
  }));
  return {
    title,
    caption: `Beside the number of items where anyone chose it. Dashed: overall alpha. Hollow: under ${FEW_IN_CLASS} items`,
    span: 3,
    figure: {
      table,
      draw: (width) => dotPlot({ rows: dots, axis: { title: 'Alpha' }, rule: alpha.value }, width),
    },
  };
}

export function confusedPanel(subject: AgreementContext): Panel | null {
  const { confused } = subject.question.agreement;
  if (confused.length === 0) return null;
  return {
    title: 'Options that raters confuse',
    caption: 'The first pairs are the definitions to sharpen',
    span: 3,
    table: {
      columns: [label('One chose'), label('Another chose'), { name: 'Items' }],
      rows: confused.map(({ options, items }) => {
        const names = options.map((option) => subject.optionName(option));
        const opens = subject.opens(names.join(' or '), { kind: 'confused', options });
        return [...names.map((text) => ({ text })), countCell(items, opens)];
      }),
    },
  };
}
