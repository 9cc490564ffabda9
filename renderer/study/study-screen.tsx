import type { Params } from '../../core/contract/index.ts';
import { counted } from '../../core/plural.ts';
import type { Rubric } from '../../core/rubric.ts';
import { BUILT_IN_RUBRICS, type BuiltInRubricId } from '../../core/rubrics/index.ts';
import { STEP_QUESTION } from '../../core/rubrics/step-question.ts';
import { MODES, modeSchema } from '../../core/study.ts';
import { updateStudy } from '../app/actions.ts';
import { attempt, useStudy } from '../app/store.ts';
import { useActions } from '../palette/use-actions.ts';
import { Choices } from '../ui/choices.tsx';
import { StatusBar } from '../ui/status-bar.tsx';
import { ExportsSection } from './exports-section.tsx';
import { ImportsSection } from './imports-section.tsx';
import { RUBRIC_CHOICES, RubricChoices } from './rubric-choices.tsx';
import { RubricGuide } from './rubric-guide.tsx';
import './study.css';

const MODE_CHOICES = modeSchema.options.map((id) => ({ id, ...MODES[id] }));

function Tally({ title, rows }: { title: string; rows: [name: string, count: string][] }) {
  return (
    <section className="field">
      <span>{title}</span>
      {rows.length === 0 && <small>None yet.</small>}
      <dl className="tally">
        {rows.map(([name, count]) => (
          <div className="row" key={name}>
            <dt className="truncate spacer">{name}</dt>
            <dd className="muted">{count}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function withStepQuestion({ name, questions }: Rubric, wanted: boolean): Rubric {
  const others = questions.filter(({ id }) => id !== STEP_QUESTION.id);
  return { name, questions: wanted ? [...others, STEP_QUESTION] : others };
}

export function StudyScreen() {
  const study = useStudy();
  const update = (changes: Omit<Params<'study.update'>, 'study'>) =>
    attempt(() => updateStudy({ study: study.path, ...changes }));
  const asksSteps = study.rubric.questions.some(({ id }) => id === STEP_QUESTION.id);
  const chooseRubric = (id: BuiltInRubricId) =>
    update({ rubric: withStepQuestion(BUILT_IN_RUBRICS[id], asksSteps) });
  useActions([
    ...MODE_CHOICES.map(({ id, name }) => ({
      name: `Mode: ${name}`,
      run: () => update({ mode: id }),
    })),
    ...RUBRIC_CHOICES.map(({ id, name }) => ({
      name: `Rubric: ${name}`,
      run: () => chooseRubric(id),
    })),
  ]);
  const rename = (name: string) => name.trim() !== '' && name !== study.name && update({ name });
  return (
    <>
      <main className="study">
        <div className="study-settings">
          <label className="field">
            <span>Study name</span>
            <input
              maxLength={120}
              defaultValue={study.name}
              onBlur={(event) => rename(event.target.value)}
              onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
            />
          </label>
          <Choices
            legend="What raters see"
            choices={MODE_CHOICES}
            chosen={study.mode}
            onChange={(mode) => update({ mode })}
          />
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
        <div className="study-settings">
          <ImportsSection />
          <Tally
            title="Runs"
            rows={study.runs.map((run) => [run.name, counted(run.trajectories, 'trajectory')])}
          />
          <Tally
            title="Raters"
            rows={study.raters.map(({ name, labels, conflicts }) => [
              name,
              counted(labels, 'label') +
                (conflicts > 0 ? `, ${counted(conflicts, 'conflict')}` : ''),
            ])}
          />
          <Tally
            title="Judges"
            rows={study.judges.map((judge) => [judge.name, counted(judge.verdicts, 'verdict')])}
          />
          <ExportsSection />
        </div>
      </main>
      <StatusBar>
        <span className="truncate">Kept in {study.path}</span>
      </StatusBar>
    </>
  );
}
