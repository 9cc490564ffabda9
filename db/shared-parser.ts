/** The same few texts recur across a study, so each is parsed once and shared. */
export function sharedParser<Parsed>(): (text: string) => Parsed {
  const parsed = new Map<string, Parsed>();
  return (text) => {
    if (!parsed.has(text)) parsed.set(text, JSON.parse(text));
    return parsed.get(text) as Parsed;
  };
}
