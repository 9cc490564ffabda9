const FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Formats an ISO time in the user's locale. */
export function moment(time: string): string {
  return FORMAT.format(new Date(time));
}
