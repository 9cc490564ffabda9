import { useState } from 'react';
import type { ErrorSummary } from '../../core/contract/review.ts';
import { counted } from '../../core/util/plural.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { showErrors, useReview } from './review-store.ts';
import { errorLists } from './wording.ts';

function ErrorCounts({ judge, summary }: { judge: string; summary: ErrorSummary }) {
  const { compared, developmentOnly } = summary;
  const question = summary.question.id;
  const [all, ...lists] = errorLists(summary).filter(({ count }) => count > 0);
  const start = { name: 'Page through the errors', run: () => showErrors({ judge, question }) };
  useActions([all && start]);
  return (
    <>
      <p>
        {compared === 0
          ? 'No trajectory has both a reference and this judge’s answer yet.'
          : `It differs from the reference on ${(all?.count ?? 0).toLocaleString('en')} of ${counted(compared, 'trajectory')}.`}{' '}
        {developmentOnly &&
          'Test tasks are left out until you open this version’s test figures, under Judges.'}
      </p>
      {all && (
        <>
          <table>
            <tbody>
              {lists.map(({ name, count, kind, cause }) => (
                <tr key={JSON.stringify({ kind, cause })}>
                  <th scope="row">
                    <button
                      type="button"
                      className="link"
                      dir="auto"
                      onClick={() => showErrors({ judge, question, kind, cause })}
                    >
                      {name}
                    </button>
                  </th>
                  <td>{count.toLocaleString('en')}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <div className="row review-start">
            <span className="spacer" />
            <Button onClick={start.run}>{start.name}</Button>
          </div>
          <p className="muted">
            Every label counts here, hand-picked ones too, so these counts are no estimate. The
            judge’s error rates are under Reports.
          </p>
        </>
      )}
    </>
  );
}

export function ErrorsCard() {
  const { path: study, judges } = useStudy();
  const last = useReview((state) => state.errors);
  const [chosen, choose] = useState({ judge: last?.judge, question: last?.question });
  const judge = (judges.find(({ name }) => name === chosen.judge) ?? judges[0])?.name ?? '';
  const { data, error, isPlaceholderData } = useCall(
    'review.errors',
    { study, judge, question: chosen.question },
    { enabled: judge !== '', keepPrevious: true },
  );
  const isEmpty = judge === '' || data === null;
  return (
    <section className="card" aria-label="A judge’s errors">
      <h2>A judge’s errors</h2>
      {isEmpty && (
        <p className="muted">
          Once a judge has answered a question about whole trajectories, you can page through its
          misses and false alarms here and tag their causes.
        </p>
      )}
      {data && (
        <div className="row">
          <label className="field spacer">
            <span>Judge</span>
            <select
              value={judge}
              onChange={(event) => choose({ ...chosen, judge: event.target.value })}
            >
              {judges.map(({ name }) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <label className="field spacer">
            <span>Question</span>
            <select
              value={chosen.question ?? data.question.id}
              onChange={(event) => choose({ judge, question: event.target.value })}
            >
              {data.questions.map(({ id, title }) => (
                <option key={id} value={id}>
                  {title}
                </option>
              ))}
            </select>
          </label>
        </div>
      )}
      {error && <Banner tone="danger">{error.message}</Banner>}
      {data && !isPlaceholderData ? (
        <ErrorCounts judge={judge} summary={data} />
      ) : (
        !isEmpty && !error && <p className="muted">Counting…</p>
      )}
    </section>
  );
}
