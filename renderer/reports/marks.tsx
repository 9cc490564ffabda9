import { createElement, type KeyboardEvent, type ReactNode } from 'react';
import { PALETTE } from '../../core/reports/charts/marks.ts';
import { type Mark, type Opens, type Paint, visible } from '../../core/reports/document/model.ts';

export const colourOf = (paint: Paint | undefined) =>
  paint && `light-dark(${PALETTE[paint].join(', ')})`;

/** Of the marks that open trajectories only the first is a tab stop, and arrows reach the rest. */
export function Marks({ marks, onOpen }: { marks: Mark[]; onOpen?: (opens: Opens) => void }) {
  let openers = 0;
  const buttonOf = (opens: Opens) => ({
    role: 'button',
    tabIndex: openers++ === 0 ? 0 : -1,
    onClick: () => onOpen?.(opens),
    onKeyDown: (event: KeyboardEvent) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      onOpen?.(opens);
    },
  });
  const draw = (
    { tag, attributes, fill, stroke, text, opens, hint = opens?.title, children }: Mark,
    key: number,
  ): ReactNode =>
    createElement(
      tag,
      {
        key,
        ...attributes,
        style: { fill: colourOf(fill), stroke: colourOf(stroke) },
        ...(opens && buttonOf(opens)),
      },
      hint && <title>{visible(hint)}</title>,
      text && visible(text),
      children?.map(draw),
    );
  return marks.map(draw);
}
