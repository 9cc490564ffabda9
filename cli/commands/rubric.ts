import { type Command, Option } from 'commander';
import type { Client } from '../../core/contract/index.ts';
import type { HistoryEntry, Proposal, RubricChanges } from '../../core/contract/rubrics.ts';
import { type Rubric, rubricSchema } from '../../core/model/rubric.ts';
import type { Edit } from '../../core/rubrics/changes.ts';
import { isTouched } from '../../core/rubrics/compare.ts';
import { describeCost, describeOutcome } from '../../core/rubrics/describe.ts';
import { readRubric, rubricText } from '../../core/rubrics/rubric-text.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { counted } from '../../core/util/plural.ts';
import { names } from '../flag-values.ts';
import { print, printJson, tell } from '../terminal.ts';
import { withService } from '../with-service.ts';

interface Flags {
  out?: string;
  from?: string;
  restore?: string;
  history?: boolean;
  newMeaning?: string[];
  sameMeaning?: string[];
  dryRun?: boolean;
  json?: boolean;
}

function ids(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...names(text)];
}

export function addRubricCommand(program: Command): void {
  const only = (flags: string, description: string, ...others: (keyof Flags)[]) =>
    new Option(flags, description).conflicts(others);
  const ofFile = (flags: string, description: string) =>
    only(flags, description, 'out', 'history', 'restore').argParser(ids);
  program
    .command('rubric')
    .description('print or export a study’s rubric, change it from a file, or list its versions')
    .argument('<study>')
    .addOption(only('--out <file>', 'write it to this file', 'from', 'restore', 'history'))
    .addOption(only('--from <file>', 'make this file the rubric', 'restore', 'history'))
    .addOption(ofFile('--new-meaning <ids>', 'questions to ask again, keeping their answers apart'))
    .addOption(ofFile('--same-meaning <ids>', 'questions that are only reworded'))
    .addOption(only('--restore <version>', 'go back to this version', 'history'))
    .option('--history', 'list the versions')
    .option('--dry-run', 'show what would change and what it would cost, and change nothing')
    .option('--json', 'print the result as JSON')
    .action((study: string, flags: Flags) => withService((call) => run(call, study, flags)));
}

function refuse(message: string): never {
  throw new ConcordError('unusable-input', message);
}

async function run(call: Client, study: string, flags: Flags): Promise<void> {
  const { out, from, restore, newMeaning: newMeanings = [] } = flags;
  if (from !== undefined) {
    return propose(call, study, { rubric: await load(call, from), newMeanings }, flags);
  }
  if (flags.newMeaning || flags.sameMeaning) refuse('Name the changed rubric’s file with --from.');
  const history = await call('rubric.history', { study });
  if (restore !== undefined) {
    const found = history.find((entry) => [restore, `v${restore}`].includes(nameOf(entry)));
    if (!found) refuse(`The rubric has no version ${restore}. List them with --history.`);
    return propose(call, study, { restore: found.rubric.id }, flags);
  }
  if (flags.history && flags.json) return printJson(history);
  if (flags.history) {
    for (const entry of history) {
      const { rubric, labels, isReturned, changes } = entry;
      const origin = isReturned ? ', from a return file' : '';
      print(`${nameOf(entry)} ${rubric.name}: ${counted(labels, 'label')}${origin}`);
      if (changes)
        print(
          changeLines(changes)
            .map((line) => `  ${line}`)
            .join('\n'),
        );
    }
    return;
  }
  const { rubric } = await call('study.get', { study });
  if (out === undefined) return void process.stdout.write(rubricText(rubric));
  await call('rubric.writeFile', { path: out, rubric: rubricSchema.parse(rubric) });
  tell(`Wrote ${rubric.name} v${rubric.version} to ${out}.`);
}

/** A version from a return file can have the same number as one of the study's own. */
function nameOf({ rubric, isReturned }: HistoryEntry): string {
  return `${isReturned ? 'r' : 'v'}${rubric.version}`;
}

async function load(call: Client, path: string): Promise<Rubric> {
  const { rubric, faults } = readRubric((await call('rubric.readFile', { path })).text);
  if (rubric && faults.length === 0) return rubric;
  const lines = faults.map(({ line, message }) => `  line ${line}: ${message}`);
  return refuse([`${path} is not a usable rubric.`, ...lines].join('\n'));
}

function editLine({ what, was, is }: Edit): string {
  const sides = [was, is].filter(Boolean).map((text) => JSON.stringify(text));
  return `${what}: ${sides.join(' → ')}${was && !is ? ' (removed)' : ''}`;
}

function changeLines({ edits, questions }: RubricChanges, withOutcomes = false): string[] {
  return [
    ...edits.map(editLine),
    ...questions.filter(isTouched).flatMap((question) => {
      const { id, title, presence, newMeaning } = question;
      const state = newMeaning ? 'new meaning' : presence === 'kept' ? 'edited' : presence;
      const details = [...question.edits.map(editLine), withOutcomes && describeOutcome(question)];
      return [
        `${title} (${id}): ${state}`,
        ...details.flatMap((line) => (line ? `  ${line}` : [])),
      ];
    }),
  ];
}

/** Nobody is there to be asked, so the flags must settle whatever the window would ask. */
function unsettled({ questions }: RubricChanges, { newMeaning = [], sameMeaning = [] }: Flags) {
  const stray = sameMeaning.find((id) => !questions.some((question) => question.id === id));
  if (stray !== undefined) refuse(`The rubric has no question "${stray}".`);
  return questions.flatMap(({ id, choice, newMeaning: reason }) => {
    if (reason && sameMeaning.includes(id)) return `"${id}" cannot keep its meaning.`;
    if (newMeaning.includes(id) || sameMeaning.includes(id)) return [];
    if (reason === 'forced')
      return `Earlier answers do not fit "${id}". Confirm with --new-meaning ${id}.`;
    if (choice !== 'needed') return [];
    return `Could a rater now answer "${id}" differently? Give --new-meaning ${id} if so, or --same-meaning ${id}.`;
  });
}

async function propose(call: Client, study: string, proposal: Proposal, flags: Flags) {
  const preview = await call('rubric.preview', { study, proposal });
  const open = 'rubric' in proposal ? unsettled(preview, flags) : [];
  const isRefused = open.length > 0 && !flags.dryRun;
  if (isRefused) refuse(['The rubric was not changed.', ...open].join('\n  '));
  const revision = flags.dryRun ? preview : await call('rubric.save', { study, proposal });
  for (const question of open) tell(question);
  if (flags.json) return printJson(revision);
  if (!revision.isChanged) return print('This is the study’s rubric already.');
  const saved = `${flags.dryRun ? 'It would be saved' : 'Saved'} as version ${revision.version}.`;
  print([...changeLines(revision, true), saved, ...describeCost(revision)].join('\n'));
}
