export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** File systems allow 255 bytes in a name, and a Chinese character takes three. */
const LONGEST_STEM = 80;

/** Turns a title from a user or a log into a file name that every system accepts. */
export function fileNameFor(title: string, extension: string): string {
  const stem = [...title.replace(/[\\/:*?"<>|\p{C}]+/gu, '-')].slice(0, LONGEST_STEM).join('');
  return `${stem}.${extension.replace(/^\./, '')}`;
}
