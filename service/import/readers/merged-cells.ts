import { posix } from 'node:path';
import type { Content } from './content.ts';
import { readZip } from './zip.ts';

/** A cell that is merged downwards. Rows and columns count from 0. */
export interface Merge {
  column: number;
  top: number;
  bottom: number;
}

const MERGE = /<(?:\w+:)?mergeCell\s[^<>]*?\bref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)["']/g;

function attributesOf(xml: string, element: string): Map<string, string>[] {
  const tags = xml.matchAll(new RegExp(`<(?:\\w+:)?${element}\\s[^<]*`, 'g'));
  return Array.from(tags, ([tag]) => {
    const pairs = tag.matchAll(/\s(?:\w+:)?(\w+)=(?:"([^"]*)"|'([^']*)')/g);
    return new Map(Array.from(pairs, ([, name = '', a, b]) => [name, a ?? b ?? '']));
  });
}

function columnIndex(letters: string): number {
  return [...letters].reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

/**
 * The merged cells of each sheet, in order. The library that reads the workbook's cells does not
 * report them.
 */
export async function readMerges(workbook: Content): Promise<Merge[][]> {
  const members = await readZip(workbook);
  const textOf = (path: string) => {
    const member = members.get(path);
    return member?.slice(0, member.size).toString() ?? '';
  };
  const relations = attributesOf(textOf('xl/_rels/workbook.xml.rels'), 'Relationship');
  const targets = new Map(relations.map((each) => [each.get('Id'), each.get('Target')]));
  return attributesOf(textOf('xl/workbook.xml'), 'sheet').map((sheet) => {
    const path = posix.resolve('/xl', targets.get(sheet.get('id')) ?? '').slice(1);
    return Array.from(textOf(path).matchAll(MERGE), ([, letters = '', top, bottom]) => ({
      column: columnIndex(letters),
      top: Number(top) - 1,
      bottom: Number(bottom) - 1,
    }));
  });
}
