import { GFM, parser } from '@lezer/markdown';
import bash from 'refractor/bash';
import c from 'refractor/c';
import { refractor } from 'refractor/core';
import cpp from 'refractor/cpp';
import css from 'refractor/css';
import diff from 'refractor/diff';
import go from 'refractor/go';
import java from 'refractor/java';
import json from 'refractor/json';
import markup from 'refractor/markup';
import python from 'refractor/python';
import rust from 'refractor/rust';
import sql from 'refractor/sql';
import typescript from 'refractor/typescript';
import yaml from 'refractor/yaml';
import type { UnitRange } from '../../core/model/evidence.ts';
import type { FieldRow } from './fields.ts';
import { type Piece, pieceText } from './pieces.ts';

/** A range of text and its look. Text is only ever styled, so nothing in it can be hidden. */
export interface StyledRange extends UnitRange {
  look: string;
}

const LANGUAGES = [
  bash,
  c,
  cpp,
  css,
  diff,
  go,
  java,
  json,
  markup,
  python,
  rust,
  sql,
  typescript,
  yaml,
];
for (const language of LANGUAGES) refractor.register(language);
refractor.alias({ rust: 'rs', diff: 'patch', bash: 'zsh', c: 'h', typescript: ['tsx', 'jsx'] });

// Agents indent, underline and write tags without meaning Markdown's code blocks, headings or HTML.
const markdown = parser.configure([
  GFM,
  { remove: ['IndentedCode', 'SetextHeading', 'HTMLBlock'] },
]);

function byName(looks: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(looks).flatMap(([look, names]) => names.split(' ').map((name) => [name, look])),
  );
}

const MARKDOWN_LOOKS = byName({
  title: 'ATXHeading1 ATXHeading2',
  strong: 'ATXHeading3 ATXHeading4 ATXHeading5 ATXHeading6 StrongEmphasis TableHeader',
  emphasis: 'Emphasis',
  literal: 'InlineCode',
  code: 'FencedCode Table',
  address: 'URL',
  markup: 'HTMLTag Comment ProcessingInstruction',
  sign: 'HeaderMark EmphasisMark CodeMark CodeInfo QuoteMark ListMark TableDelimiter HorizontalRule',
});

const CODE_LOOKS = byName({
  keyword: 'keyword tag important coord',
  string: 'string triple-quoted-string attr-value regex',
  constant: 'number boolean constant variable property key',
  function: 'function class-name',
  comment: 'comment',
  added: 'inserted',
  removed: 'deleted',
});

/** Some grammars take quadratic time over one long word, and such text is data, not code. */
const ENDLESS_WORD = /(?<![\w$\xa0-\uffff])[\w$\xa0-\uffff]{500}/;

type CodeNode = ReturnType<typeof refractor.highlight>['children'][number];

function codeSpans(text: string, language: string, offset = 0): StyledRange[] {
  if (!refractor.registered(language) || ENDLESS_WORD.test(text)) return [];
  const spans: StyledRange[] = [];
  let at = offset;
  function visit(node: CodeNode): void {
    if (node.type === 'text') at += node.value.length;
    if (node.type !== 'element') return;
    const start = at;
    node.children.forEach(visit);
    const names = [node.properties.className].flat();
    const look = names.map((name) => CODE_LOOKS.get(String(name))).find(Boolean);
    if (look) spans.push({ start, end: at, look });
  }
  refractor.highlight(text, language).children.forEach(visit);
  return spans;
}

function markdownSpans(text: string): StyledRange[] {
  const spans: StyledRange[][] = [];
  markdown.parse(text).iterate({
    enter({ name, from, to, node }) {
      const look = MARKDOWN_LOOKS.get(name);
      if (look) spans.push([{ start: from, end: to, look }]);
      const info = name === 'CodeText' && node.parent?.getChild('CodeInfo');
      const language = info && /^\w+/.exec(text.slice(info.from, info.to))?.[0];
      if (language) spans.push(codeSpans(text.slice(from, to), language.toLowerCase(), from));
    },
  });
  return spans.flat();
}

export function highlight(text: string, syntax: string): StyledRange[] {
  try {
    return syntax === 'markdown' || syntax === 'md' ? markdownSpans(text) : codeSpans(text, syntax);
  } catch (error) {
    // Text that is nested deeper than the parser's stack is shown plain.
    if (error instanceof RangeError) return [];
    throw error;
  }
}

/**
 * Longer text is parsed a piece at a time, which can miscolour a construct that spans two pieces.
 */
const PARSED_WHOLE = 20_000;
const parsed = new WeakMap<FieldRow, StyledRange[]>();

/** A piece's styles. Offsets count from the start of the piece, and may lie outside it. */
export function stylesOf(piece: Piece): StyledRange[] {
  const { row } = piece;
  const syntax = row.syntaxOf?.(row);
  if (!syntax || !row.value) return [];
  if (row.value.text.length > PARSED_WHOLE) return highlight(pieceText(piece), syntax);
  const spans = parsed.get(row) ?? highlight(row.value.text, syntax);
  parsed.set(row, spans);
  return spans.map(({ start, end, look }) => ({
    start: start - piece.start,
    end: end - piece.start,
    look,
  }));
}
