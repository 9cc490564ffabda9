const FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** An ISO time, as this computer's user writes one. */
export function moment(time: string): string {
  return FORMAT.format(new Date(time));
}
