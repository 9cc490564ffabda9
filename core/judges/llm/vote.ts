import { askedQuestions } from '../../model/answers.ts';
import { slotOf, valueKey } from '../../model/label-state.ts';
import type { Question } from '../../model/rubric.ts';
import type { VerdictAnswer } from '../../model/verdict.ts';
import { failedFinding, type VerdictContent } from '../finding.ts';
import { hasProbability } from './reply-format.ts';

function elect(ballots: VerdictAnswer[], question: Question): VerdictAnswer {
  const cast = ballots.filter(({ value }) => value !== null);
  const [first = [], second = []] = [
    ...Map.groupBy(cast, ({ value }) => valueKey(value)).values(),
  ].sort((a, b) => b.length - a.length);
  const place = { question: question.id, step: ballots[0]?.step };
  const value = first.length > second.length ? (first[0]?.value ?? null) : null;
  if (value === null || !hasProbability(question)) return { ...place, value };
  const positive = cast.filter((ballot) => ballot.value === question.positive);
  return { ...place, value, probability: positive.length / cast.length };
}

/** Repeated samples as one finding. Most of them must be readable, and a tie is no answer. */
export function vote(
  samples: VerdictContent[],
  questions: Question[],
  stepCount: number,
): VerdictContent {
  const reply = samples
    .map((sample, index) => `Sample ${index + 1}:\n${sample.reply}`)
    .join('\n\n');
  const readable = samples.filter(({ outcome }) => outcome === 'answered');
  const failure = samples.find(({ outcome }) => outcome !== 'answered');
  if (failure && readable.length * 2 <= samples.length) return { ...failure, reply };

  const elected = questions.flatMap((question) => {
    const ballots = readable.flatMap(({ answers }) => answers);
    const own = ballots.filter((ballot) => ballot.question === question.id);
    return [...Map.groupBy(own, slotOf).values()].map((group) => elect(group, question));
  });
  const asked = new Set(askedQuestions(questions, elected).map(({ id }) => id));
  const answers = elected.filter(({ question }) => asked.has(question));
  const main = answers.find(({ question, value }) => question === questions[0]?.id && value);
  const speaker = readable.find((sample) =>
    sample.answers.some(
      (answer) =>
        main && slotOf(answer) === slotOf(main) && valueKey(answer.value) === valueKey(main.value),
    ),
  );
  if (speaker) return { ...speaker, answers, probabilitySource: 'samples', reply };
  const tie = { outcome: 'unreadable', remark: 'The samples were tied.' } as const;
  return { ...failedFinding(questions, stepCount, tie), reply };
}
