import type { JudgeRef } from '../../core/judges/common.ts';
import type { DefinitionOf, JudgeDefinition, JudgeKind } from '../../core/judges/definition.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { listSavedJudges, requireJudge } from '../../db/judges/judges.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { chooseExamples } from './examples.ts';
import { hybridJudge } from './hybrid-judge.ts';
import type { RunnableJudge, Setting } from './judge.ts';
import { llmJudge } from './llm-judge.ts';
import { recalibratedJudge } from './recalibrated-judge.ts';
import { ruleJudge } from './rule-judge.ts';
import { currentQuestions, pinnedQuestions } from './versions.ts';

/** How each kind of definition becomes a judge that can run. */
const KINDS: {
  [Kind in JudgeKind]: (definition: DefinitionOf<Kind>, setting: Setting) => RunnableJudge;
} = {
  llm: llmJudge,
  rules: ruleJudge,
  hybrid: hybridJudge,
  recalibrated: recalibratedJudge,
};

const DEEPEST_NESTING = 8;

export interface PreparedJudge {
  definition: JudgeDefinition;
  setting: Setting;
  judge: RunnableJudge;
}

function make<Kind extends JudgeKind>(
  kind: Kind,
  definition: DefinitionOf<Kind>,
  setting: Setting,
) {
  return KINDS[kind](definition, setting);
}

function prepare(
  definition: JudgeDefinition,
  given: Omit<Setting, 'load'>,
  depth = 0,
): PreparedJudge {
  // Saving cannot make a loop, but a study from elsewhere could hold one.
  if (depth > DEEPEST_NESTING) {
    throw new ConcordError('unusable-input', 'These judges are built on each other too deeply.');
  }
  const setting = {
    ...given,
    load: (ref: JudgeRef) => prepareSaved(given.db, ref, depth + 1).judge,
  };
  return { definition, setting, judge: make(definition.kind, definition, setting) };
}

export function prepareSaved(db: Connection, ref: JudgeRef, depth = 0): PreparedJudge {
  const saved = requireJudge(db, ref);
  // A judge's versions share replies, but a later judge of the same name starts afresh.
  const first = listSavedJudges(db).find(({ judge }) => judge === ref.judge);
  const cacheScope = `${ref.judge} ${first?.savedAt}`;
  const given = { db, questions: pinnedQuestions(db, saved), examples: saved.examples, cacheScope };
  return prepare(saved.definition, given, depth);
}

/** As it would be if it were saved now. */
export function prepareDraft(db: Connection, definition: JudgeDefinition): PreparedJudge {
  const questions = currentQuestions(db, definition);
  return prepare(definition, { db, questions, examples: chooseExamples(db, definition) });
}
