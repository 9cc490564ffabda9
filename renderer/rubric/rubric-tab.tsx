import type { Rubric } from '../../core/rubric.ts';
import { BUILT_IN_RUBRICS, type BuiltInRubricId } from '../../core/rubrics/index.ts';
import { STEP_QUESTION } from '../../core/rubrics/step-question.ts';
import { updateStudy } from '../app/actions.ts';
import { attempt, useStudy } from '../app/store.ts';
import { useActions } from '../palette/use-actions.ts';
import { RUBRIC_CHOICES, RubricChoices } from '../study/rubric-choices.tsx';
import { RubricGuide } from '../study/rubric-guide.tsx';

function withStepQuestion({ name, questions }: Rubric, wanted: boolean): Rubric {
  const others = questions.filter(({ id }) => id !== STEP_QUESTION.id);
  return { name, questions: wanted ? [...others, STEP_QUESTION] : others };
}

export function RubricTab() {
  const study = useStudy();
  const update = (changes: { rubric: Rubric }) =>
    attempt(() => updateStudy({ study: study.path, ...changes }));
  const asksSteps = study.rubric.questions.some(({ id }) => id === STEP_QUESTION.id);
  const chooseRubric = (id: BuiltInRubricId) =>
    update({ rubric: withStepQuestion(BUILT_IN_RUBRICS[id], asksSteps) });
  useActions(
    RUBRIC_CHOICES.map(({ id, name }) => ({
      name: `Rubric: ${name}`,
      run: () => chooseRubric(id),
    })),
  );
  return (
    <div className="study-settings">
      <RubricChoices
        chosen={RUBRIC_CHOICES.find(({ name }) => name === study.rubric.name)?.id}
        onChange={chooseRubric}
      />
      <label className="row">
        <input
          type="checkbox"
          checked={asksSteps}
          onChange={() => update({ rubric: withStepQuestion(study.rubric, !asksSteps) })}
        />
        Also let raters label each step as sound, mistaken or harmful
      </label>
      <RubricGuide rubric={study.rubric} />
    </div>
  );
}
