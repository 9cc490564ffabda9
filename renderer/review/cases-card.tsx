import type { Result } from '../../core/contract/index.ts';
import { CASE_KINDS } from '../../core/review/cases.ts';
import { counted } from '../../core/util/plural.ts';
import { useActions } from '../palette/use-actions.ts';
import { Button } from '../ui/button.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { showCases, toggleReveal, useReview } from './review-store.ts';
import { DOUBT, LISTS } from './wording.ts';

export function CasesCard({ counts }: { counts: Result<'review.counts'> }) {
  const visibility = useReview((state) => state.visibility);
  const { total, settled } = counts.all;
  const waiting = total - settled;
  const start = {
    name: waiting > 0 ? 'Start with the most doubtful' : 'Read the settled cases',
    run: () => showCases(waiting > 0 ? 'all' : 'settled'),
  };
  const lists = [...CASE_KINDS, 'settled' as const].filter((list) => counts[list].total > 0);
  useKeys({ Enter: total > 0 ? start : undefined });
  useActions(lists.map((id) => ({ name: `Review: ${LISTS[id].name}`, run: () => showCases(id) })));

  if (total === 0) {
    return (
      <section className="card" aria-label="Cases">
        <h2>Nothing to settle</h2>
        <p className="muted">
          A trajectory comes here when its raters disagree, or when one of them flags it by pressing{' '}
          <kbd>F</kbd> on the Label screen. You then see their labels side by side and decide.
        </p>
      </section>
    );
  }
  return (
    <section className="card" aria-label="Cases">
      <h2>{waiting > 0 ? `${counted(waiting, 'case')} to settle` : 'Every case is settled'}</h2>
      <progress aria-label="Settled" value={settled} max={total} />
      <table>
        <thead>
          <tr>
            <th scope="col">Why</th>
            <th scope="col">To settle</th>
            <th scope="col">Settled</th>
          </tr>
        </thead>
        <tbody>
          {[...CASE_KINDS, 'all' as const].map((list) => (
            <tr key={list}>
              <th scope="row">
                {counts[list].total > 0 ? (
                  <button type="button" className="link" onClick={() => showCases(list)}>
                    {LISTS[list].name}
                  </button>
                ) : (
                  LISTS[list].name
                )}
                <small className="muted">{LISTS[list].description}</small>
              </th>
              <td>{(counts[list].total - counts[list].settled).toLocaleString('en')}</td>
              <td>{counts[list].settled.toLocaleString('en')}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div className="row review-start">
        <label className="row">
          <input
            type="checkbox"
            checked={visibility.anonymous}
            onChange={() => toggleReveal('anonymous')}
          />
          Hide raters’ names
        </label>
        <label className="row spacer">
          <input
            type="checkbox"
            checked={!visibility.judges}
            onChange={() => toggleReveal('judges')}
          />
          Hide judges’ verdicts
        </label>
        <Button look="primary" shortcut="Enter" onClick={start.run}>
          {start.name}
        </Button>
      </div>
      <p className="muted">{DOUBT}</p>
    </section>
  );
}
