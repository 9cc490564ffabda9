import type { FieldInfo } from '../../core/query/fields.ts';
import { useStudy } from '../app/store.ts';
import { useLibrary } from './library-store.ts';

const CHECKBOX_WIDTH = 36;
const LETTER_WIDTH = 7.4;
/** Padding, and room for the arrow of a sorted column. */
const MARGINS = 30;

function fitting(letters: number, least: number, most = 240): number {
  return Math.min(Math.max(Math.round(letters * LETTER_WIDTH) + MARGINS, least), most);
}

/** Widths come from the study and not from the rows, so that they hold still while scrolling. */
export function useColumnWidths(rater: string, columns: FieldInfo[]) {
  const { runs, raters, judges, mode } = useStudy();
  const revealed = useLibrary((state) => state.reveal);
  const longestRun = runs.reduce((longest, { name }) => Math.max(longest, name.length), 0);
  const hasLabels = raters.some(({ name, labels }) => name === rater && labels > 0);
  const allWithheld = mode === 'blind' || (mode === 'blind-then-reveal' && !revealed && !hasLabels);
  const pills: Record<string, number | undefined> = {
    raters: raters.filter(({ name }) => name !== rater).length > 1 ? 152 : 100,
    // Three judges can give three outcomes: each answer, and a failure.
    judges: [124, 124, 152][judges.length] ?? 200,
    judge: 124,
    finding: 240,
  };

  /** The least width in pixels, and the share of any more. */
  function widthOf({ id, name, look, reveals }: FieldInfo): [number, number] {
    if (id === 'request') return [220, 4];
    if (id === 'task') return [150, 2];
    if (id === 'run') return [fitting(longestRun, 70, 146), longestRun > 16 ? 2 : 0];
    if (look === 'number' || (allWithheld && reveals.length > 0))
      return [fitting(name.length, 60), 0];
    if (look === 'text') return [fitting(name.length, 150), 1];
    return [fitting(name.length, pills[id.split(':')[0] ?? ''] ?? 100), 0];
  }

  const widths: [number, number][] = [[CHECKBOX_WIDTH, 0], ...columns.map(widthOf)];
  return {
    minWidth: widths.reduce((sum, [least]) => sum + least, 0),
    template: widths
      .map(([least, share]) => (share > 0 ? `minmax(${least}px, ${share}fr)` : `${least}px`))
      .join(' '),
  };
}
