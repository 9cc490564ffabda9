export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** Systems allow 255 bytes, and a Chinese character takes three. */
const LONGEST_STEM = 80;

/** A name that every system takes, for a file about something that a user or a log has named. */
export function fileNameFor(title: string, extension: string): string {
  const stem = [...title.replace(/[\\/:*?"<>|\p{C}]+/gu, '-')].slice(0, LONGEST_STEM).join('');
  return `${stem}.${extension.replace(/^\./, '')}`;
}
