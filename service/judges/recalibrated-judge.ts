import { versionedName } from '../../core/judges/common.ts';
import type { VerdictContent } from '../../core/judges/finding.ts';
import { recalibrator } from '../../core/judges/recalibrated/apply.ts';
import type { RecalibratedJudge } from '../../core/judges/recalibrated/definition.ts';
import type { DatasetItem } from '../../core/reports/dataset.ts';
import { ConcordError } from '../../core/util/errors.ts';
import type { ItemRef } from '../../db/items/items.ts';
import { readCandidate } from '../../db/judges/items.ts';
import { contentId } from '../../db/sqlite/hash.ts';
import type { RunnableJudge, Setting } from './judge.ts';
import { loadSourceJudge } from './source-judge.ts';

/** A definition holds hashes, since it is published even where the names of tasks are not. */
export function hashTask({ task, id }: Pick<DatasetItem, 'task' | 'id'>): string {
  return contentId(task ?? id).slice(0, 12);
}

export function recalibratedJudge(definition: RecalibratedJudge, setting: Setting): RunnableJudge {
  const [question] = setting.questions;
  if (question?.type !== 'binary') {
    throw new ConcordError('unusable-input', 'Only a yes-or-no question can be recalibrated.');
  }
  const source = loadSourceJudge(setting, definition.source);
  const name = versionedName(definition.source);
  const recalibrate = recalibrator(definition, question);

  const convert = (item: ItemRef, given: VerdictContent): VerdictContent => {
    const task = hashTask(readCandidate(setting.db, item));
    const answers = given.answers
      .filter((answer) => answer.question === question.id)
      .map((answer) => recalibrate(answer, task));
    const isAnswered = answers.some(({ value }) => value !== null);
    return {
      // A failure carries over, so that the new judge is not spared the hardest items.
      outcome: given.outcome === 'answered' && !isAnswered ? 'undecided' : given.outcome,
      answers: answers.length > 0 ? answers : [{ question: question.id, value: null }],
      ...(given.remark !== undefined && { remark: given.remark }),
      rationale: null,
      citedSteps: [],
      input: null,
      reply: null,
    };
  };

  const faults = source.faults.map((fault) => `${name}: ${fault}`);
  if (!source.kind) faults.push(`${name} is no longer in this study.`);
  if (source.hasOtherMeaning) faults.push(`${name} answers another meaning of ${question.id}.`);
  return {
    endpoints: source.endpoints,
    faults,
    warnings: source.warnings.map((warning) => `${name}: ${warning}`),
    judge: async (subject, client) => convert(subject.item, await source.judge(subject, client)),
    fromStored(item) {
      const stored = source.stored(item.key);
      return stored && convert(item, stored);
    },
  };
}
