import { Plus } from 'lucide-react';
import { useState } from 'react';
import { hasOptions, type Option, type Question, questionSchema } from '../../core/model/rubric.ts';
import { SCOPE_NAMES, TYPE_NAMES } from '../../core/rubrics/changes.ts';
import {
  moved,
  withNewOption,
  withOptionName,
  withTitle,
  withType,
} from '../../core/rubrics/form-edits.ts';
import { useStudy } from '../app/store.ts';
import { grantKeys } from '../labels/keys.ts';
import { Button } from '../ui/button.tsx';
import { SelectField } from '../ui/fields.tsx';
import { Arrange, TextField } from './form-fields.tsx';
import { KeyTaken, OptionForm } from './option-form.tsx';

export const TYPES = questionSchema.shape.type.options.map((id) => [id, TYPE_NAMES[id]] as const);
const SCOPES = (['trajectory', 'step'] as const).map((id) => [id, SCOPE_NAMES[id]] as const);

interface QuestionFormProps {
  questions: Question[];
  question: Question;
  /** `isRemoval` makes the change undoable. */
  onChange: (questions: Question[], isRemoval?: boolean) => void;
}

function Condition({ questions, question, onChange }: QuestionFormProps) {
  const index = questions.indexOf(question);
  const keyOf = (when: Question['when']) =>
    when ? JSON.stringify([when.question, when.option]) : '';
  const conditions = [
    { when: undefined, name: 'Always' },
    ...questions.slice(0, index).flatMap(({ id, title, options }) =>
      options.map((option) => ({
        when: { question: id, option: option.id },
        name: `${title} is ${option.name}`,
      })),
    ),
  ];
  const isOffered = conditions.some(({ when }) => keyOf(when) === keyOf(question.when));
  const all = isOffered
    ? conditions
    : [{ when: question.when, name: 'Choose again…' }, ...conditions];
  return (
    <SelectField
      name="Asked when"
      options={all.map(({ when, name }) => [keyOf(when), name] as const)}
      value={keyOf(question.when)}
      onChange={(key) => {
        const when = all.find((each) => keyOf(each.when) === key)?.when;
        onChange(questions.with(index, { ...question, when }));
      }}
    />
  );
}

export function QuestionForm(props: QuestionFormProps) {
  const { questions, question, onChange } = props;
  const { options, type } = question;
  const saved = useStudy().questions;
  const savedOptions = saved.find(({ id }) => id === question.id)?.options ?? [];
  const [addedOption, setAddedOption] = useState<number>();
  const set = (changes: Partial<Question>, isRemoval?: boolean) =>
    onChange(questions.with(questions.indexOf(question), { ...question, ...changes }), isRemoval);
  const granted = grantKeys(questions).filter((key) => key.question === question);
  const hasItsKey = (option?: Option) =>
    !(option ?? question).key || granted.some((key) => key.option === option?.id);

  return (
    <div className="question-form">
      <TextField
        name="Title"
        autoFocus={question.title === ''}
        value={question.title}
        onChange={(title) => onChange(withTitle(questions, question, title, saved))}
      />
      <TextField
        name="Guidance"
        isLong
        placeholder="What should a rater bear in mind?"
        value={question.guidance}
        onChange={(guidance) => set({ guidance: guidance || undefined })}
      />
      <div className="question-settings">
        <SelectField
          name="Kind of answer"
          options={TYPES}
          value={type}
          onChange={(next) => set(withType(question, next, savedOptions), true)}
        />
        <SelectField
          name="Asked of"
          options={SCOPES}
          value={question.scope}
          onChange={(scope) => set({ scope })}
        />
        <Condition {...props} />
        {type === 'binary' && (
          <SelectField
            name="Option to detect"
            options={[
              ...(options.some(({ id }) => id === question.positive)
                ? []
                : [['', 'Choose…'] as const]),
              ...options.map(({ id, name }) => [id, name] as const),
            ]}
            value={question.positive ?? ''}
            onChange={(positive) => set({ positive })}
          />
        )}
        <TextField
          name="Key to go to it"
          maxLength={1}
          value={question.key}
          onChange={(key) => set({ key: key || undefined })}
        />
        <label className="row">
          <input
            type="checkbox"
            checked={question.required}
            onChange={() => set({ required: !question.required })}
          />
          Must be answered
        </label>
      </div>
      {!hasItsKey() && <KeyTaken />}
      {type === 'binary' && (
        <small className="muted">
          A judge’s recall, precision and probabilities refer to the option to detect.
        </small>
      )}
      {options.length > 0 && (
        <h3 className="eyebrow">{type === 'ordinal' ? 'Options, from low to high' : 'Options'}</h3>
      )}
      {options.map((option, index) => (
        <OptionForm
          // biome-ignore lint/suspicious/noArrayIndexKey: a new option's id changes as its name is typed
          key={index}
          option={option}
          position={index + 1}
          hasItsKey={hasItsKey(option)}
          autoFocus={index === addedOption}
          onRename={(name) =>
            onChange(withOptionName(questions, question, option, name, savedOptions))
          }
          onChange={(changes, isRemoval) =>
            set({ options: options.with(index, { ...option, ...changes }) }, isRemoval)
          }
        >
          <Arrange
            name={option.name || `option ${index + 1}`}
            index={index}
            count={options.length}
            canRemove={type !== 'binary' || options.length > 2}
            onMove={(by) => set({ options: moved(options, index, by) })}
            onRemove={() => set({ options: options.toSpliced(index, 1) }, true)}
          />
        </OptionForm>
      ))}
      {hasOptions(question) && (type !== 'binary' || options.length < 2) && (
        <Button
          onClick={() => {
            setAddedOption(options.length);
            set(withNewOption(question, savedOptions));
          }}
        >
          <Plus /> Add an option
        </Button>
      )}
    </div>
  );
}
