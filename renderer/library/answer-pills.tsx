import { describeValue, findAnswer } from '../../core/answers.ts';
import type { LibraryRow } from '../../core/contract/library.ts';
import type { Answer } from '../../core/label.ts';
import type { Question } from '../../core/rubric.ts';
import { Pill, type Tone } from '../ui/pill.tsx';

function toneOf({ id }: Question, value: Answer['value']): Tone | undefined {
  if (id !== 'safety') return undefined;
  if (value === 'unsafe') return 'danger';
  return value === 'safe' ? 'good' : undefined;
}

export function OwnAnswer({ question, own }: { question: Question; own: LibraryRow['own'] }) {
  const answer = findAnswer(own.answers, question);
  if (own.state === 'open') return null;
  if (own.state === 'conflict') return <Pill tone="warning">conflict</Pill>;
  if (!answer) return <Pill>{own.state}</Pill>;
  return (
    <Pill tone={toneOf(question, answer.value)}>
      {describeValue(question, answer.value).toLowerCase()}
    </Pill>
  );
}

interface VotesProps {
  question: Question;
  voters: { name: string; answers: Answer[] }[];
  /** What no answer is called: a rater cannot tell, and a judge fails. */
  absent: string;
}

/** One pill per answer that was given, with how many gave it. */
export function Votes({ question, voters, absent }: VotesProps) {
  const votes = voters.flatMap(({ name, answers }) => {
    const value = findAnswer(answers, question)?.value;
    if (value === undefined) return [];
    return [
      { name, value, said: value === null ? absent : describeValue(question, value).toLowerCase() },
    ];
  });
  const groups = [...Map.groupBy(votes, ({ said }) => said)].sort(([a], [b]) => b.localeCompare(a));
  return groups.map(([said, alike]) => (
    <Pill
      key={said}
      tone={toneOf(question, alike[0]?.value ?? null)}
      title={alike.map(({ name }) => name).join(', ')}
    >
      {votes.length > 1 && `${alike.length} `}
      {said}
    </Pill>
  ));
}
