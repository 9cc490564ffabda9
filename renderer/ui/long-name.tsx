const FITS = 18;
/**
 * The end of a name that stays visible: a run's last setting, the last word or two, or the last few
 * letters.
 */
const TAIL = /(?<==)[^= ]{1,10}\)$|(?<=[ _/-])[^ _/-].{2,9}$|.{6}$/;
const VERSION = /@[\w.]{1,6}$/;
/** Splitting joined or right-to-left writing in two would garble it. */
const PLAIN = /^[ -~·]*$/;

/** A name that is cut in the middle if it must be: runs, tasks and judges often differ only at the end. */
export function LongName({ text }: { text: string }) {
  const hasVersion = VERSION.test(text);
  if ((text.length <= FITS && !hasVersion) || !PLAIN.test(text)) return <bdi>{text}</bdi>;
  const cut = text.search(hasVersion ? VERSION : TAIL);
  return (
    <span className="long-name">
      <span>{text.slice(0, cut)}</span>
      <span>{text.slice(cut)}</span>
    </span>
  );
}
