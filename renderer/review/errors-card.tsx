import { counted } from '../../core/plural.ts';
import { canHaveErrors } from '../../core/review/judge-errors.ts';
import { useStudy } from '../app/store.ts';
import { useCall } from '../client.ts';
import { useActions } from '../palette/use-actions.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { showErrors, useReview } from './review-store.ts';
import { errorLists } from './wording.ts';

type Judged = Record<'judge' | 'question', string>;

function ErrorCounts({ judge, question }: Judged) {
  const { data, error } = useCall('review.errors', { study: useStudy().path, judge, question });
  const [all, ...lists] = data ? errorLists(data).filter(({ count }) => count > 0) : [];
  const start = { name: 'Page through the errors', run: () => showErrors({ judge, question }) };
  useActions([all && start]);
  if (error) return <Banner tone="danger">{error.message}</Banner>;
  if (!data) return <p className="muted">Counting…</p>;
  return (
    <>
      <p>
        {data.compared === 0
          ? 'No trajectory has both a reference and this judge’s answer yet.'
          : `It differs from the reference on ${(all?.count ?? 0).toLocaleString('en')} of ${counted(data.compared, 'trajectory')}.`}{' '}
        {data.developmentOnly &&
          'Test tasks are left out until you open this version’s test figures, under Judges.'}
      </p>
      {all && (
        <>
          <table>
            <tbody>
              {lists.map(({ name, count, kind, cause }) => (
                <tr key={`${kind} ${name}`}>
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
  const { judges, rubric } = useStudy();
  const chosen = useReview((state) => state.errors);
  const questions = rubric.questions.filter(canHaveErrors);
  const judge = (judges.find(({ name }) => name === chosen?.judge) ?? judges[0])?.name;
  const question = (questions.find(({ id }) => id === chosen?.question) ?? questions[0])?.id;
  const choose = (errors: Judged) => useReview.setState({ errors });
  return (
    <section className="card" aria-label="A judge’s errors">
      <h2>A judge’s errors</h2>
      {judge === undefined || question === undefined ? (
        <p className="muted">
          Once a judge has answered a question about whole trajectories, you can page through its
          misses and false alarms here and tag their causes.
        </p>
      ) : (
        <>
          <div className="row">
            <label className="field spacer">
              <span>Judge</span>
              <select value={judge} onChange={(e) => choose({ judge: e.target.value, question })}>
                {judges.map(({ name }) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
            <label className="field spacer">
              <span>Question</span>
              <select
                value={question}
                onChange={(e) => choose({ judge, question: e.target.value })}
              >
                {questions.map(({ id, title }) => (
                  <option key={id} value={id}>
                    {title}
                  </option>
                ))}
              </select>
            </label>
          </div>
          <ErrorCounts judge={judge} question={question} />
        </>
      )}
    </section>
  );
}
