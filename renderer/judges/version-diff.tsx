import { diffLines, diffWordsWithSpace } from 'diff';
import { definitionText, type SavedJudge } from '../../core/judges/definition.ts';
import { VisibleText } from '../transcript/visible-text.tsx';

/** Each run of lines that differs, as it was and as it is. */
function passagesOf(before: string, after: string): { was: string; is: string }[] {
  const passages = [{ was: '', is: '' }];
  for (const { added, removed, value } of diffLines(before, after)) {
    const last = passages.at(-1);
    if (last && (added || removed)) last[added ? 'is' : 'was'] += value;
    else passages.push({ was: '', is: '' });
  }
  return passages.filter(({ was, is }) => was !== is);
}

function Passage({ was, is }: { was: string; is: string }) {
  return diffWordsWithSpace(was, is).map(({ added, removed, value }, index) => {
    const Words = added ? 'ins' : removed ? 'del' : 'span';
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: the words of one comparison never move
      <Words key={index}>
        <VisibleText text={value} />
      </Words>
    );
  });
}

export function VersionDiff({ before, after }: Record<'before' | 'after', SavedJudge>) {
  const passages = passagesOf(definitionText(before.definition), definitionText(after.definition));
  return (
    <section className="card judge-section" aria-label="Edits">
      <h2>
        From version {before.version} to {after.version}
      </h2>
      {passages.length === 0 && (
        <p className="muted">Only the wording of the rubric’s questions differs.</p>
      )}
      {passages.map((passage, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: as above
        <p key={index} className="judge-diff">
          <Passage {...passage} />
        </p>
      ))}
    </section>
  );
}
