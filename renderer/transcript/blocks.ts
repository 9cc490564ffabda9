import type { Json } from '../../core/json.ts';
import type { Context, Image, Step, ToolCall } from '../../core/trajectory.ts';
import { type FieldRow, jsonRows, textRows } from './fields.ts';
import { MOST_LINES, type Piece, piecesOf } from './pieces.ts';
import { stateChanges } from './state-diff.ts';
import { argumentSyntax, diffSyntax, proseSyntax, resultSyntax } from './syntax.ts';

/**
 * The unit of drawing. A step is a run of blocks, none much taller than a screen, so that one huge
 * result is as virtual as many small steps. Find and evidence read blocks, never the page.
 */
export interface Block {
  kind: 'heading' | 'message' | 'call' | 'part' | 'state' | 'note' | 'image';
  /** 0 in the context. */
  step: number;
  /** Its place among the blocks of its step. */
  place: number;
  /** Concord's own words: a role, the name of a part of a call, a remark. */
  label: string;
  pieces: Piece[];
  /** The width of the column of names, in characters. 0 if the value has no fields. */
  nameWidth: number;
  /** It carries on the text or fields of the block before, or the block after carries it on. */
  continues: boolean;
  isContinued: boolean;
  /** Where it stands in a card, if it is in one. */
  card?: { opens: boolean; closes: boolean };
  isError?: boolean;
  /** On a state that could be shown as a difference: whether it is shown whole. */
  isWhole?: boolean;
  image?: Image;
}

export interface View {
  /** Text as it was logged: no Markdown, no fields, no colour, no decoded images. */
  raw: boolean;
  /** The steps whose state is shown whole. */
  wholeStates?: ReadonlySet<number>;
}

export const ROLE_NAMES: Record<Step['role'], string> = {
  system: 'System',
  user: 'User',
  assistant: 'Agent',
  reasoning: 'Reasoning',
  environment: 'Environment',
};

export const DEEPEST_INDENT = 6;
const WIDEST_NAME = 32;
const MOST_STEPS = 2 ** 20;

type Traits = Pick<Block, 'isError' | 'isWhole' | 'image'>;

class Layout {
  readonly blocks: Block[] = [];
  private readonly raw: boolean;
  private step = 0;
  private place = 0;

  constructor(raw: boolean) {
    this.raw = raw;
  }

  begin(step: number): void {
    [this.step, this.place] = [step, 0];
  }

  add(kind: Block['kind'], label: string, more?: Traits, nameWidth = 0): Block {
    const block: Block = {
      kind,
      step: this.step,
      place: this.place++,
      label,
      pieces: [],
      nameWidth,
      continues: false,
      isContinued: false,
      card: undefined,
      isError: more?.isError,
      isWhole: more?.isWhole,
      image: more?.image,
    };
    this.blocks.push(block);
    return block;
  }

  addRows(kind: Block['kind'], label: string, rows: FieldRow[], more?: Traits): void {
    const nameWidth = rows.reduce((widest, { name, depth }) => {
      const width = name.length + 2 * Math.min(depth, DEEPEST_INDENT);
      return Math.max(widest, Math.min(width, WIDEST_NAME));
    }, 0);
    let block = this.add(kind, label, more, nameWidth);
    let lines = 0;
    for (const row of rows) {
      for (const piece of piecesOf(row, { images: !this.raw })) {
        if (lines > 0 && lines + piece.lines > MOST_LINES) {
          block.isContinued = true;
          block = this.add(kind, label, more, nameWidth);
          block.continues = true;
          lines = 0;
        }
        block.pieces.push(piece);
        lines += piece.lines;
      }
    }
  }

  /** Frames whatever `fill` adds. */
  addCard(fill: () => void): void {
    const first = this.blocks.length;
    fill();
    this.blocks.slice(first).forEach((block, index, card) => {
      block.card = { opens: index === 0, closes: index === card.length - 1 };
    });
  }

  styled(rows: FieldRow[], syntaxOf: FieldRow['syntaxOf']): FieldRow[] {
    if (!this.raw) for (const row of rows) if (row.isText) row.syntaxOf = syntaxOf;
    return rows;
  }

  prose(text: string, field: string | null): FieldRow[] {
    return this.styled(jsonRows(text, field), proseSyntax);
  }

  output(text: string, field: string): FieldRow[] {
    return (this.raw ? jsonRows : textRows)(text, field);
  }
}

function addCall(layout: Layout, call: ToolCall, index: number, count: number): void {
  const at = (field: string) => `/toolCalls/${index}/${field}`;
  const { name, result, isError } = call;
  const parallel = count > 1 ? `Parallel call ${index + 1} of ${count}` : '';
  layout.addRows('call', parallel, jsonRows(name, at('name')), { isError });
  const given = jsonRows(call.arguments, at('arguments'));
  const [first] = given;
  if (first?.name !== '' || !['{}', '', 'null'].includes(first.value?.text ?? '')) {
    layout.addRows(
      'part',
      'call',
      layout.styled(given, (row) => argumentSyntax(row, call)),
    );
  }
  if (result === null) layout.add('note', 'The log holds no result for this call.');
  else {
    const rows = layout.styled(layout.output(result, at('result')), (row) =>
      resultSyntax(row, call),
    );
    layout.addRows('part', isError ? 'error' : 'result', rows, { isError });
  }
}

function addStep(layout: Layout, step: Step, addState: () => void): void {
  const { role, text, toolCalls, images = [] } = step;
  if (text !== '' || toolCalls.length === 0) layout.add('heading', ROLE_NAMES[role]);
  const hasMessage =
    text !== '' || (toolCalls.length + images.length === 0 && step.state === undefined);
  const isOutput = hasMessage && role === 'environment';
  if (hasMessage && !isOutput) layout.addRows('message', role, layout.prose(text, '/text'));
  if (isOutput || toolCalls.length === 0) {
    layout.addCard(() => {
      if (isOutput)
        layout.addRows('part', '', layout.styled(layout.output(text, '/text'), diffSyntax));
      if (toolCalls.length === 0) addState();
    });
  }
  toolCalls.forEach((call, index) => {
    layout.addCard(() => {
      addCall(layout, call, index, toolCalls.length);
      if (index === toolCalls.length - 1) addState();
    });
  });
  for (const image of images) {
    if ('hash' in image) layout.add('image', '', { image });
    else {
      layout.addCard(() => {
        layout.add('note', 'An image that Concord does not fetch');
        layout.addRows('part', 'url', jsonRows(image.url, null));
      });
    }
  }
}

export function stepBlocks(steps: Step[], initialState: Json, view: View): Block[] {
  const layout = new Layout(view.raw);
  let before = initialState;
  steps.forEach((step, index) => {
    layout.begin(index + 1);
    addStep(layout, step, () => {
      const { state } = step;
      if (state === undefined) return;
      const isWhole = before === null ? undefined : (view.wholeStates?.has(index + 1) ?? false);
      const rows = isWhole === false ? stateChanges(before, state) : jsonRows(state, '/state');
      layout.addRows('state', 'state', rows, { isWhole });
      before = state;
    });
  });
  return layout.blocks;
}

export type ContextPart = 'system' | 'tools' | 'state';

/** One part of the context, or else all of them, each under a heading. */
export function contextBlocks(context: Context, { raw }: View, only?: ContextPart): Block[] {
  const layout = new Layout(raw);
  function opens(part: ContextPart, title: string): boolean {
    if (!only) layout.add('heading', `Context: ${title}`);
    return !only || only === part;
  }
  const { system, tools, initialState } = context;
  if (system && opens('system', 'system prompt')) {
    layout.addRows('message', 'system', layout.prose(system, null));
  }
  if (tools.length > 0 && opens('tools', 'tools')) {
    for (const { name, description, parameters } of tools) {
      layout.addCard(() => {
        layout.addRows('call', '', jsonRows(name, null));
        if (description) layout.addRows('message', '', layout.prose(description, null));
        if (parameters !== undefined) layout.addRows('part', '', jsonRows(parameters, null));
      });
    }
  }
  if (initialState !== null && opens('state', 'initial state')) {
    layout.addCard(() => layout.addRows('part', '', jsonRows(initialState, null)));
  }
  return layout.blocks;
}

/** A number, because the list asks for every block's key and strings would be slow to make. */
export function keyOf({ step, place }: Block): number {
  return step + place * MOST_STEPS;
}

/** In pixels. It only has to be close: a block is measured once it is drawn. */
export function guessHeight({ kind, pieces }: Block): number {
  if (kind === 'image') return 368;
  return pieces.reduce((height, { lines }) => height + lines * 20, pieces.length > 0 ? 16 : 30);
}
