const NAMES_LISTED = 8;

export function abbreviateList(names: string[], separator = ', '): string {
  const more = names.length - NAMES_LISTED;
  return names.slice(0, NAMES_LISTED).join(separator) + (more > 0 ? ` and ${more} more` : '');
}
