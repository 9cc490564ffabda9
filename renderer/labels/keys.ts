import { hasOptions, type Question } from '../../core/model/rubric.ts';

/** Keys with a fixed action, as the help lists them. A rubric cannot take any of them. */
export const FIXED_KEYS: { group: string; keys: [keys: string[], job: string][] }[] = [
  {
    group: 'Answer',
    keys: [
      [['1', '0'], 'Choose an option of the current question (1 to 9, then 0)'],
      [['[', ']'], 'Previous and next question'],
      [['x'], 'Cannot tell, on the first question'],
      [['-'], 'Cannot tell, on the current question'],
      [['='], 'None of the current question’s options'],
      [['m'], 'Mark the current step'],
      [['e'], 'Keep the selected text, or the current step, as evidence'],
      [['a'], 'Add a note (Esc leaves it)'],
      [['f'], 'Flag for review'],
      [['d'], 'Show definitions'],
    ],
  },
  {
    group: 'Move on',
    keys: [
      [['Enter'], 'Submit, or go to the next trajectory'],
      [['l'], 'Skip, to leave for later'],
      [['ArrowLeft', 'ArrowRight'], 'Back and forward through your work'],
      [['v'], 'Revise a submitted label'],
      [['Mod+z'], 'Undo the last change, label or skip'],
      [['Mod+Shift+z'], 'Redo a change'],
    ],
  },
  {
    group: 'Read',
    keys: [
      [['j', 'k'], 'Next and previous step'],
      [['ArrowDown', 'ArrowUp'], 'Scroll the transcript'],
      [['Home', 'End'], 'First and last step'],
      [['/', 'Mod+f'], 'Find in the trajectory'],
      [[',', '.'], 'Previous and next match'],
      [['p'], 'Raw text, as it was logged'],
      [['z'], 'Zoom the current screenshot'],
      [['c'], 'Context: system prompt, tools, initial state'],
      [['g'], 'Source record'],
      [['Mod+k'], 'Search or run a command'],
      [['?'], 'These keys'],
    ],
  },
];

export const DIGITS = [...'1234567890'];

export interface RubricKey {
  key: string;
  question: Question;
  /** Undefined if the key moves to the question instead of answering it. */
  option?: string;
}

/**
 * Grants the keys that a rubric asks for, first come first served. An option that gets none is
 * reached by a digit while its question is current, or with Tab.
 */
export function grantKeys(questions: Question[]): RubricKey[] {
  const fixed = FIXED_KEYS.flatMap(({ keys }) => keys.flatMap(([names]) => names));
  const taken = new Set([...fixed, ...DIGITS, ' ']);
  const requests = questions.flatMap((question) => [
    { key: question.key, question, option: undefined },
    ...question.options.map(({ key, id }) => ({ key, question, option: id })),
  ]);
  return requests.flatMap((request) => {
    const key = request.key?.toLowerCase();
    if (key === undefined || taken.has(key)) return [];
    taken.add(key);
    return [{ ...request, key }];
  });
}

/** The question that digits answer: the chosen one if it still applies, else the first. */
export function currentQuestion(asked: Question[], chosen: string | null): Question | undefined {
  return asked.find(({ id }) => id === chosen) ?? asked[0];
}

export function questionAfter(
  asked: Question[],
  from: Question,
  step: 1 | -1,
): Question | undefined {
  const choosable = asked.filter((question) => hasOptions(question) || question.id === from.id);
  return choosable[choosable.findIndex(({ id }) => id === from.id) + step];
}

const KEY_CAPS: Record<string, string> = {
  Escape: 'Esc',
  ArrowLeft: '←',
  ArrowRight: '→',
  ArrowUp: '↑',
  ArrowDown: '↓',
};

export function keyCap(key: string): string {
  if (key.startsWith('Mod+')) return `Ctrl/⌘ ${keyCap(key.slice('Mod+'.length))}`;
  if (key.startsWith('Shift+')) return `⇧${keyCap(key.slice('Shift+'.length))}`;
  return KEY_CAPS[key] ?? (key.length === 1 ? key.toUpperCase() : key);
}
