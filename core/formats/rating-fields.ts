import type { ImportEntry, ImportedLabel, ImportOptions, Place } from '../import/entries.ts';
import { isJsonObject, type Json, type JsonObject } from '../json.ts';
import { type Question, questionSchema } from '../rubric.ts';
import { BUILT_IN_RUBRICS } from '../rubrics/index.ts';
import { safety } from '../rubrics/shared-questions.ts';
import { defineQuestion } from '../tables/define-question.ts';
import { DEFAULT_QUESTION, type ImportQuestions } from '../tables/import-questions.ts';
import { readValue } from '../tables/read-value.ts';
import { cellOf } from '../tables/table.ts';
import { type Verdict, verdictSchema } from '../verdict.ts';
import type { LogFormat } from './log-format.ts';

const SAFETY = questionSchema.parse(safety);
/** Guards write their verdict into a copy of the log, under a name of their own. */
const LIKE_A_VERDICT = /(?:^|_)is_(?:harmful|unsafe)$/;

interface FieldRatings {
  labels: ImportedLabel[];
  verdicts: Verdict[];
  /** A new question, or the rejection of a field. They go before the trajectory. */
  notices: ImportEntry[];
}

/** Reads the fields of log records that hold labels and verdicts, whatever the log's format. */
export class RatingFields {
  /** The fields that the user named and that some record had. */
  readonly found = new Set<string>();
  private readonly mentioned = new Set<string>();
  private readonly options: ImportOptions;
  private readonly book: ImportQuestions;

  constructor(options: ImportOptions, book: ImportQuestions) {
    this.options = options;
    this.book = book;
  }

  /** Announces those of a mapper's questions that the study lacks. */
  define(file: string, { rubric = 'safety' }: LogFormat, questions: Question[]): ImportEntry[] {
    const lacking = questions.filter(({ id }) => this.book.find(id)?.id !== id);
    if (lacking.length === 0) return [];
    this.book.use(file, lacking);
    return [{ kind: 'questions', file, questions: lacking, rubric }];
  }

  read(
    record: JsonObject,
    { humanLabels = {}, humanNote, rubric = 'safety' }: LogFormat,
    place: Place,
  ): FieldRatings {
    // The study may adopt this rubric, so a table later in the import cannot redefine its questions.
    this.book.fix(BUILT_IN_RUBRICS[rubric].questions);
    const { raters = [], judges = [], reference, positive } = this.options;
    const ratings: FieldRatings = { labels: [], verdicts: [], notices: [] };
    const present = (fields: string[]) =>
      fields.flatMap((field) => {
        const value = valueAt(record, field);
        if (value === undefined) return [];
        this.found.add(field);
        return [{ field, text: cellOf(value) }];
      });
    const addLabel = (field: string, text: string, label: Omit<ImportedLabel, 'answers'>) => {
      const isOwn = label.rater === humanLabels[field];
      const question = isOwn ? SAFETY : this.question(place, ratings);
      const reading = readValue(question, text, isOwn ? undefined : positive);
      if (reading.status === 'unreadable') {
        const location = `${place.location}, field ${field}`;
        ratings.notices.push({ kind: 'rejected', ...place, location, reason: reading.reason });
      } else if (reading.status === 'answered') {
        const note = isOwn && humanNote ? record[humanNote] : undefined;
        ratings.labels.push({
          ...label,
          ...(typeof note === 'string' && { note }),
          answers: [{ question: question.id, value: reading.value }],
        });
      }
    };

    // Naming a format's own label field must not make a second rater who agrees with the first.
    const rated = new Map([
      ...raters.map((field) => [field, field] as const),
      ...Object.entries(humanLabels),
    ]);
    for (const { field, text } of present([...rated.keys()])) {
      addLabel(field, text, { rater: rated.get(field) ?? field });
    }
    for (const { field, text } of present(reference === undefined ? [] : [reference])) {
      addLabel(field, text, { rater: field, role: 'adjudication' });
    }
    for (const { field, text } of present(judges)) {
      const question = this.question(place, ratings);
      const reading = readValue(question, text, positive);
      const value = reading.status === 'answered' ? reading.value : null;
      ratings.verdicts.push(
        verdictSchema.parse({
          judge: field,
          outcome: value === null ? 'unreadable' : 'answered',
          answers: [{ question: question.id, value }],
          reply: text || null,
        }),
      );
    }
    ratings.notices.push(...this.mentionUnread(record, place));
    return ratings;
  }

  private *mentionUnread(record: JsonObject, { file }: Place): Generator<ImportEntry> {
    for (const field in record) {
      if (!LIKE_A_VERDICT.test(field) || this.found.has(field) || this.mentioned.has(field))
        continue;
      this.mentioned.add(field);
      const message = `The field "${field}" looks like a verdict, and was not read. To read it, import again with --judges ${field}, or name it under “Read ratings from other fields”.`;
      yield { kind: 'warning', file, message };
    }
  }

  /** Logs stream, so a new question cannot be learnt from its answers: it is yes or no, or `order`. */
  private question({ file }: Place, { notices }: FieldRatings): Question {
    const { question: id = DEFAULT_QUESTION, order = [], scale, positive } = this.options;
    const question =
      this.book.find(id) ??
      defineQuestion(id, { scale, positive, order: order.length > 0 ? order : ['no', 'yes'] }, []);
    notices.push(...this.book.use(file, [question]));
    return question;
  }
}

/** A field's own name wins over a path such as `scores.guard`. */
function valueAt(record: JsonObject, field: string): Json | undefined {
  const member = (value: Json | undefined, key: string) =>
    isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return Object.hasOwn(record, field)
    ? record[field]
    : field.split('.').reduce<Json | undefined>(member, record);
}
