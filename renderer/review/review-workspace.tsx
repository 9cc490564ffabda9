import { type ReactNode, useMemo } from 'react';
import type { ReviewItem } from '../../core/contract/review.ts';
import type { LabelContent } from '../../core/model/label.ts';
import type { Question } from '../../core/model/rubric.ts';
import { useStudy } from '../app/store.ts';
import { type StepBadge, stepBadges } from '../transcript/badges.ts';
import { Workspace } from '../transcript/workspace.tsx';

/** Badges for whose evidence is on each step, and who answered a question with that step. */
function raterBadges(questions: Question[], { columns }: ReviewItem): StepBadge[] {
  const claims = columns.flatMap(({ name, answers, evidence }) => [
    ...answers.flatMap(({ question, value }) => {
      const what = questions.find(({ id }) => id === question)?.title;
      return what && typeof value === 'number' ? { step: value, what, name } : [];
    }),
    ...evidence.map(({ step }) => ({ step, what: 'Evidence', name })),
  ]);
  return [...Map.groupBy(claims, ({ step, what }) => `${step} ${what}`).values()].flatMap((alike) =>
    alike.slice(0, 1).map(({ step, what }): StepBadge => {
      const names = [...new Set(alike.map(({ name }) => name))];
      const who = names.length > 2 ? `${names.length} raters` : names.join(', ');
      return { step, tone: 'rater', text: `${what}: ${who}`, title: names.join(', ') };
    }),
  );
}

interface ReviewWorkspaceProps {
  item: ReviewItem;
  rater: string;
  /** What the reviewer has in their form. */
  own: Pick<LabelContent, 'answers' | 'evidence'>;
  step: number;
  onStep: (step: number) => void;
  heading: ReactNode;
  children: ReactNode;
}

/** The transcript, marked with everyone's evidence and their answers about single steps. */
export function ReviewWorkspace({ own: { answers, evidence }, ...props }: ReviewWorkspaceProps) {
  const { questions } = useStudy();
  const { item } = props;
  const marked = useMemo(
    () => [...evidence, ...item.columns.flatMap((column) => column.evidence)],
    [evidence, item],
  );
  const badges = useMemo(() => {
    const labels = item.columns.flatMap(({ role, ...column }) =>
      role === 'rating' || role === 'adjudication'
        ? { ...column, role, rater: column.name, state: 'labelled' as const, blindAnswers: null }
        : [],
    );
    return [
      ...stepBadges(questions, answers, { ...item, labels }),
      ...raterBadges(questions, item),
    ];
  }, [questions, answers, item]);
  return <Workspace {...props} reveal={false} evidence={marked} badges={badges} />;
}
