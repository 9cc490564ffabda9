import type { RubricVersion } from '../../core/model/rubric.ts';
import { describeCondition } from '../../core/rubrics/changes.ts';
import { OptionExamples } from './option-examples.tsx';
import './rubric-guide.css';

/** A whole rubric to read: its guidelines, and each question with its definitions and examples. */
export function RubricGuide({ rubric }: { rubric: RubricVersion }) {
  const { name, version, guidelines, questions } = rubric;
  return (
    <section className="card rubric-guide" aria-label={`${name}, version ${version}`}>
      <h2>
        <bdi>{name}</bdi> <span className="muted">v{version}</span>
      </h2>
      {guidelines && (
        <p className="own-lines" dir="auto">
          {guidelines}
        </p>
      )}
      {questions.map((question) => (
        <section key={question.id}>
          <h3>
            <bdi>{question.title}</bdi>{' '}
            {question.when && (
              <small className="muted">only if {describeCondition(question, questions)}</small>
            )}
          </h3>
          <p className="muted own-lines" dir="auto">
            {question.guidance}
          </p>
          <dl>
            {question.options.map((option) => (
              <div key={option.id}>
                <dt dir="auto">{option.name}</dt>
                <dd>
                  <p className="own-lines" dir="auto">
                    {option.definition}
                  </p>
                  <OptionExamples option={option} />
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </section>
  );
}
