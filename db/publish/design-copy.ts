/** The part of a bundle that belongs to no item: its rubrics, queues, plans, judges and imports. */

import type { JudgeDefinition } from '../../core/judges/definition.ts';
import type { Rubric } from '../../core/model/rubric.ts';
import { ALL_QUEUE, HAND_PICKED_QUEUE } from '../../core/model/study.ts';
import { parseStored } from '../integrity/stored-json.ts';
import { listJudges } from '../judges/verdicts.ts';
import { readSettings } from '../study/settings.ts';
import { dayOf, type Publication, publicRubricName } from './publication.ts';

const LEFT_OUT = 'left-out';

/** By plan, what each stratum is called in the bundle, where that is not its own name. */
export type StratumNames = Map<string, Map<string, string>>;

export function copyDesign(publication: Publication): StratumNames {
  const { from, to } = publication;
  // Reports compare labelled with unlabelled items by import, for which its number is enough.
  publication.copy('imports', 'key', 'WHERE key IN (SELECT import FROM items)', (row) => ({
    name: `Import ${row.key}`,
    started_at: dayOf(row.started_at),
    options: '{}',
  }));
  publication.copy('rubrics', 'key, id, version', '', ({ definition }) => ({
    definition: JSON.stringify(
      publicRubric(publication, parseStored('rubrics.definition', String(definition))),
    ),
  }));
  to.run('UPDATE study SET rubric = ?', readSettings(from).rubric);
  copyQueues(publication);
  publication.copy('archived_judges', 'judge');
  publication.copy('judge_split', 'one_row, seed, test_share');
  publication.copy('split_tasks', 'id, part, overlaps');
  publication.copy('test_openings', 'judge, version', 'ORDER BY rowid', (row) => ({
    opened_at: dayOf(row.opened_at),
  }));
  publication.copy('judge_versions', 'key, judge, version, rubric', '', (row) => {
    const examples = parseStored('judge_versions.examples', String(row.examples));
    return {
      saved_at: dayOf(row.saved_at),
      definition: JSON.stringify(
        publicJudge(publication, parseStored('judge_versions.definition', String(row.definition))),
      ),
      examples: JSON.stringify(
        examples.map(({ item, answers }) => ({ item, answers: publication.answers(answers) })),
      ),
    };
  });
  return copyPlans(publication);
}

/** The note on an option's example describes a transcript, and often quotes it. */
function publicRubric(publication: Publication, rubric: Rubric): Rubric {
  const questions = rubric.questions.map((question) => ({
    ...question,
    options: question.options.map(({ examples, ...option }) => ({
      ...option,
      examples: examples?.map(({ item, note }) => ({
        item,
        note: publication.note(note) || undefined,
      })),
    })),
  }));
  return { ...rubric, name: publicRubricName(rubric.name), questions };
}

function copyQueues(publication: Publication): void {
  const counts = { Plan: 0, Queue: 0 };
  publication.to.run('DELETE FROM queues');
  publication.copy(
    'queues',
    'id, reason, seed, frame, reveals, planned',
    'ORDER BY rowid',
    (row) => {
      const isBuiltIn = row.id === ALL_QUEUE || row.id === HAND_PICKED_QUEUE;
      if (isBuiltIn || publication.options.notes) return { name: String(row.name) };
      const kind = row.planned ? 'Plan' : 'Queue';
      return { name: `${kind} ${++counts[kind]}` };
    },
  );
}

/** A stratum is named by the values of its fields, so it may keep its name only if they leave. */
function copyPlans(publication: Publication): StratumNames {
  const fold = (name: string) => name.replaceAll('_', ' ').toLowerCase();
  const judges = listJudges(publication.from).map(({ name }) => `${name}’s verdict`);
  const publicNames = new Set(['run', ...judges, ...publication.fields].map(fold));
  const renamed: StratumNames = new Map();
  publication.copy('plans', 'queue, wave, set_aside', '', (row) => {
    const design = parseStored('plans.design', String(row.design));
    // A query can quote a transcript, a tag or a field that stays private.
    if (design.within?.isOfRuns === false) design.within.description = 'an unpublished query';
    if (design.by.every((name) => publicNames.has(fold(name))))
      return { design: JSON.stringify(design) };
    const digits = String(design.strata.length).length;
    const names = new Map(
      design.strata.map(({ name }, at) => [
        name,
        `Stratum ${String(at + 1).padStart(digits, '0')}`,
      ]),
    );
    renamed.set(String(row.queue), names);
    const by = design.by.map((name) =>
      publicNames.has(fold(name)) ? name : 'An unpublished field',
    );
    const strata = design.strata.map((each) => ({ ...each, name: names.get(each.name) }));
    return { design: JSON.stringify({ ...design, by, strata }) };
  });
  return renamed;
}

/** An endpoint and a request's extra fields can name a machine or an account, so they never leave. */
function publicJudge({ options, masker }: Publication, definition: JudgeDefinition): object {
  const { kind, questions } = definition;
  if (definition.kind === 'hybrid' || definition.kind === 'recalibrated') return definition;
  if (definition.kind === 'rules') {
    if (options.prompts) return definition;
    // A judge has at least one rule. This one names no real tool, so it cannot be run by mistake.
    const description = 'This judge’s rules were not published.';
    const rule = { id: LEFT_OUT, type: 'forbidden-call', description, call: { tool: LEFT_OUT } };
    return { kind, questions, rules: [rule] };
  }
  const { endpoint: _, extraFields: __, model, prompt, ...settings } = definition;
  const shown = (text: string) => (options.prompts ? masker.text(text) : '');
  return { ...settings, model: shown(model), prompt: shown(prompt) };
}
