import { ChevronDown, ChevronRight } from 'lucide-react';
import type { Question, Rubric } from '../../core/model/rubric.ts';
import { STEP_QUESTION } from '../../core/rubrics/built-in/step-question.ts';
import { describeCondition, TYPE_NAMES } from '../../core/rubrics/changes.ts';
import { moved, newQuestion } from '../../core/rubrics/form-edits.ts';
import type { RubricFault } from '../../core/rubrics/rubric-text.ts';
import { useStudy } from '../app/store.ts';
import { useActions } from '../palette/use-actions.ts';
import { MenuButton } from '../ui/menu-button.tsx';
import { Pill } from '../ui/pill.tsx';
import { Arrange, TextField } from './form-fields.tsx';
import { QuestionForm, TYPES } from './question-form.tsx';

interface RubricFormProps {
  rubric: Rubric;
  faults: RubricFault[];
  open: number | null;
  onOpen: (index: number | null) => void;
  /** `isRemoval` makes the change undoable. */
  onChange: (rubric: Rubric, isRemoval?: boolean) => void;
}

function summaryOf(question: Question, questions: Question[]): string {
  const condition = describeCondition(question, questions);
  const { type, scope, required } = question;
  return [
    TYPE_NAMES[type],
    scope === 'step' && 'each step',
    required && 'required',
    condition && `when ${condition}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function RubricForm({ rubric, faults, open, onOpen, onChange }: RubricFormProps) {
  const { questions } = rubric;
  const saved = useStudy().questions;
  const setQuestions = (next: Question[], isRemoval?: boolean) =>
    onChange({ ...rubric, questions: next }, isRemoval);
  function add(question: Question): void {
    setQuestions([...questions, question]);
    onOpen(questions.length);
  }
  const additions = [
    ...TYPES.map(([type, name]) => ({
      name,
      run: () => add(newQuestion(type, [...saved, ...questions])),
    })),
    ...(questions.some(({ id }) => id === STEP_QUESTION.id)
      ? []
      : [{ name: 'Each step as sound, mistaken or harmful', run: () => add(STEP_QUESTION) }]),
  ];
  useActions(additions.map(({ name, run }) => ({ name: `Add a question: ${name}`, run })));

  return (
    <div className="rubric-form">
      <TextField
        name="Rubric name"
        value={rubric.name}
        onChange={(name) => onChange({ ...rubric, name })}
      />
      <TextField
        name="Guidelines"
        isLong
        placeholder="What should raters read before they begin?"
        value={rubric.guidelines}
        onChange={(guidelines) => onChange({ ...rubric, guidelines: guidelines || undefined })}
      />
      <h2>Questions</h2>
      {questions.map((question, index) => {
        const name = question.title || `Question ${index + 1}`;
        const isOpen = index === open;
        const Chevron = isOpen ? ChevronDown : ChevronRight;
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a new question's id changes as its title is typed
          <section key={index} className="question-card" aria-label={name}>
            <header className="row">
              <button
                type="button"
                className="row spacer"
                aria-expanded={isOpen}
                onClick={() => onOpen(isOpen ? null : index)}
              >
                <Chevron />
                <span>
                  <strong dir="auto">{name}</strong>{' '}
                  <small className="muted">{summaryOf(question, questions)}</small>
                </span>
              </button>
              {faults.some(({ path }) => path[1] === index) && (
                <Pill tone="danger">Needs fixing</Pill>
              )}
              <Arrange
                name={name}
                index={index}
                count={questions.length}
                canRemove={questions.length > 1}
                onMove={(by) => {
                  setQuestions(moved(questions, index, by));
                  if (isOpen || open === index + by) onOpen(isOpen ? index + by : index);
                }}
                onRemove={() => {
                  setQuestions(questions.toSpliced(index, 1), true);
                  if (open !== null && open >= index) onOpen(isOpen ? null : open - 1);
                }}
              />
            </header>
            {isOpen && (
              <QuestionForm questions={questions} question={question} onChange={setQuestions} />
            )}
          </section>
        );
      })}
      <div>
        <MenuButton items={additions}>Add a question</MenuButton>
      </div>
    </div>
  );
}
