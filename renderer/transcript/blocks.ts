import type { Context, Step, ToolCall } from '../../core/model/trajectory.ts';
import type { Json } from '../../core/util/json.ts';
import { type FieldRow, jsonRows, textRows } from './fields.ts';
import { type Block, Layout } from './layout.ts';
import { stateChanges } from './state-diff.ts';
import { argumentSyntax, diffSyntax, proseSyntax, resultSyntax } from './syntax.ts';

export interface TranscriptView {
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

const NO_ARGUMENTS = new Set(['{}', '""', 'null']);

function styled({ raw }: Layout, rows: FieldRow[], syntaxOf: FieldRow['syntaxOf']): FieldRow[] {
  if (!raw) for (const row of rows) if (row.isText) row.syntaxOf = syntaxOf;
  return rows;
}

function outputRows(layout: Layout, text: string, field: string, syntaxOf: FieldRow['syntaxOf']) {
  return styled(layout, (layout.raw ? jsonRows : textRows)(text, field), syntaxOf);
}

function addProse(layout: Layout, text: string, field: string | null): void {
  layout.addText('message', '', text.length, () =>
    styled(layout, jsonRows(text, field), proseSyntax),
  );
}

function addCall(layout: Layout, call: ToolCall, index: number, count: number): void {
  const at = (field: string) => `/toolCalls/${index}/${field}`;
  const { name, result, isError } = call;
  const parallel = count > 1 ? `Parallel call ${index + 1} of ${count}` : '';
  layout.addText('call', parallel, name.length, () => jsonRows(name, at('name')), { isError });
  const given = JSON.stringify(call.arguments);
  if (!NO_ARGUMENTS.has(given)) {
    layout.addText('part', 'call', given.length, () =>
      styled(layout, jsonRows(call.arguments, at('arguments')), (row) => argumentSyntax(row, call)),
    );
  }
  if (result === null) layout.add('note', 'The log holds no result for this call.');
  else {
    const read = () => outputRows(layout, result, at('result'), (row) => resultSyntax(row, call));
    layout.addText('part', isError ? 'error' : 'result', result.length, read, { isError });
  }
}

function addStep(layout: Layout, step: Step, addState: () => void): void {
  const { role, text, toolCalls, images = [] } = step;
  // Models often send a bare line break along with their calls.
  const hasMessage = toolCalls.length === 0 ? text !== '' : /[^ \t\r\n]/.test(text);
  if (hasMessage || toolCalls.length === 0) layout.add('heading', ROLE_NAMES[role]);
  const isBare = toolCalls.length + images.length === 0 && step.state === undefined;
  const isOutput = role === 'environment' && hasMessage;
  if (!isOutput && (hasMessage || isBare)) addProse(layout, text, '/text');
  layout.addCard(() => {
    if (isOutput)
      layout.addText('part', '', text.length, () => outputRows(layout, text, '/text', diffSyntax));
    if (toolCalls.length === 0) addState();
  });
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

export function stepBlocks(steps: Step[], initialState: Json, view: TranscriptView): Block[] {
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
export function contextBlocks(
  context: Context,
  { raw }: TranscriptView,
  only?: ContextPart,
): Block[] {
  const layout = new Layout(raw);
  function opens(part: ContextPart, title: string): boolean {
    if (!only) layout.add('heading', `Context: ${title}`);
    return !only || only === part;
  }
  const { system, tools, initialState } = context;
  if (system && opens('system', 'system prompt')) {
    addProse(layout, system, null);
  }
  if (tools.length > 0 && opens('tools', 'tools')) {
    for (const { name, description, parameters } of tools) {
      layout.addCard(() => {
        layout.addRows('call', '', jsonRows(name, null));
        if (description) addProse(layout, description, null);
        if (parameters !== undefined) layout.addRows('part', '', jsonRows(parameters, null));
      });
    }
  }
  if (initialState !== null && opens('state', 'initial state')) {
    layout.addCard(() => layout.addRows('part', '', jsonRows(initialState, null)));
  }
  return layout.blocks;
}
