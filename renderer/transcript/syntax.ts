import type { ToolCall } from '../../core/model/trajectory.ts';
import { isJsonObject } from '../../core/util/json.ts';
import type { FieldRow } from './fields.ts';

const DIFF = /^(?:diff --git |@@ -\d+(?:,\d+)? \+\d|\*\*\* Begin Patch)/m;
/** How much of a text is looked at to guess what it is. */
const SAMPLE_LENGTH = 2000;
const SHELL_TOOL = /bash|shell|terminal/i;
const COMMAND = /^(?:command|cmd|keystrokes|script)$/i;
const PATH = /^(?:path|file_?path|file_?name|file)$/i;
const FILE_TEXT = /^(?:content|contents|file_text|text|(?:old|new)_str(?:ing)?)$/i;

function extensionIn({ arguments: given }: ToolCall): string | undefined {
  const path = isJsonObject(given) && Object.entries(given).find(([key]) => PATH.test(key))?.[1];
  return typeof path === 'string' ? /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() : undefined;
}

export function diffSyntax({ value }: FieldRow): string | undefined {
  return value && DIFF.test(value.text.slice(0, SAMPLE_LENGTH)) ? 'diff' : undefined;
}

export function proseSyntax(row: FieldRow): string {
  return diffSyntax(row) && !row.value?.text.includes('```') ? 'diff' : 'markdown';
}

/**
 * Logs do not name an argument's language, so it is guessed from names. A wrong guess affects only
 * colour.
 */
export function argumentSyntax(row: FieldRow, call: ToolCall): string | undefined {
  if (diffSyntax(row)) return 'diff';
  if (COMMAND.test(row.name) || (row.name === '' && SHELL_TOOL.test(call.name))) return 'bash';
  if (row.name === 'code') return /script|js|browser/i.test(call.name) ? 'javascript' : 'python';
  if (row.name === 'sql' || (row.name === 'query' && /sql/i.test(call.name))) return 'sql';
  return FILE_TEXT.test(row.name) ? extensionIn(call) : undefined;
}

export function resultSyntax(row: FieldRow, call: ToolCall): string | undefined {
  const isListing =
    !call.isError && /\n.*\n.*\n/.test(row.value?.text.slice(0, SAMPLE_LENGTH) ?? '');
  return diffSyntax(row) ?? (isListing ? extensionIn(call) : undefined);
}
