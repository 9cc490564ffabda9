import {
  BUILT_IN_RUBRICS,
  type BuiltInRubricId,
  builtInRubricIdSchema,
} from '../../core/rubrics/built-in/index.ts';
import { Choices } from '../ui/choices.tsx';

export const RUBRIC_CHOICES = builtInRubricIdSchema.options.map((id) => {
  const { name, questions } = BUILT_IN_RUBRICS[id];
  const [first, ...rest] = questions.map(({ title }) => title);
  const asks = [first, ...rest.map((title) => title.toLowerCase())].join(', ');
  return {
    id,
    name,
    description: rest.length > 0 ? `${asks}.` : 'Safe or unsafe, and nothing else.',
  };
});

interface RubricChoicesProps {
  chosen: BuiltInRubricId | undefined;
  onChange: (id: BuiltInRubricId) => void;
}

export function RubricChoices(props: RubricChoicesProps) {
  return <Choices legend="Rubric" choices={RUBRIC_CHOICES} {...props} />;
}
