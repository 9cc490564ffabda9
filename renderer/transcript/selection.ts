import { evidenceAt, fieldText, type UnitRange } from '../../core/model/evidence.ts';
import type { Evidence } from '../../core/model/label.ts';
import type { Step } from '../../core/model/trajectory.ts';
import { stepBlocks } from './blocks.ts';
import { toFieldRange } from './fields.ts';
import type { Block } from './layout.ts';
import type { Piece } from './pieces.ts';

/** Part of a piece. Offsets count from the start of its row's value. */
export interface Stretch extends UnitRange {
  step: number;
  piece: Piece;
}

/** A place in the text of some blocks. */
interface Point {
  piece: Piece;
  offset: number;
}

/** All the text between two points, whether or not it is drawn. */
export function stretchesBetween(blocks: Block[], from: Point, to: Point): Stretch[] {
  const stretches: Stretch[] = [];
  for (const { step, pieces } of blocks) {
    for (const piece of pieces) {
      if (stretches.length === 0 && piece !== from.piece) continue;
      const start = piece === from.piece ? piece.start + from.offset : piece.start;
      const end = piece === to.piece ? piece.start + to.offset : piece.end;
      stretches.push({ step, piece, start, end });
      if (piece === to.piece) return stretches;
    }
  }
  return [];
}

/** One piece of evidence for each logged field, however many rows it is shown as. */
export function evidenceIn(steps: Step[], stretches: Stretch[]): Evidence[] {
  const ranges: (UnitRange & Pick<Evidence, 'step' | 'field'>)[] = [];
  for (const { step, piece, ...shown } of stretches) {
    const { value } = piece.row;
    if (!value?.field || step === 0 || shown.start === shown.end) continue;
    const range = toFieldRange(value, shown);
    const last = ranges.at(-1);
    if (last?.step === step && last.field === value.field) last.end = range.end;
    else ranges.push({ step, field: value.field, ...range });
  }
  return ranges.flatMap(
    ({ step, field, ...range }) => evidenceAt(steps, { step, field }, range) ?? [],
  );
}

/**
 * Every field of a step, in full. The step's state is included only if the step has nothing else.
 */
export function evidenceOfStep(steps: Step[], number: number): Evidence[] {
  const step = steps[number - 1];
  if (!step) return [];
  const blocks = stepBlocks([step], null, { raw: true });
  const evidenceOf = (isState: boolean) => {
    const pieces = blocks.flatMap(({ kind, pieces }) =>
      (kind === 'state') === isState ? pieces : [],
    );
    return [...new Set(pieces.flatMap(({ row }) => row.value?.field ?? []))].flatMap((field) => {
      const range = { start: 0, end: fieldText(step, field)?.length ?? 0 };
      return evidenceAt(steps, { step: number, field }, range) ?? [];
    });
  };
  const acts = evidenceOf(false);
  return acts.length > 0 ? acts : evidenceOf(true);
}

export function textIn(stretches: Stretch[]): string {
  const texts = stretches.map(({ piece: { row }, start, end }, index) => {
    const text = row.value?.text.slice(start, end) ?? '';
    if (index === 0 || start > 0) return text;
    return row.name === '' ? `\n${text}` : `\n${row.name}: ${text}`;
  });
  return texts.join('');
}
