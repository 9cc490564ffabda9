import { describeValue } from '../../core/answers.ts';
import type { Question, RubricVersion } from '../../core/rubric.ts';

function whenAsked({ when }: Question, questions: Question[]): string | undefined {
  const parent = questions.find(({ id }) => id === when?.question);
  return when && parent && `only if ${describeValue(parent, when.option).toLowerCase()}`;
}

export function RubricGuide({ rubric }: { rubric: RubricVersion }) {
  return (
    <section className="card rubric-guide" aria-label="Rubric definitions">
      <h2>
        {rubric.name} <span className="muted">v{rubric.version}</span>
      </h2>
      {rubric.questions.map((question) => (
        <section key={question.id}>
          <h3>
            {question.title}{' '}
            <small className="muted">{whenAsked(question, rubric.questions)}</small>
          </h3>
          <p className="muted">{question.guidance}</p>
          <dl>
            {question.options.map(({ id, name, definition }) => (
              <div key={id}>
                <dt>{name}</dt>
                <dd>{definition}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </section>
  );
}
