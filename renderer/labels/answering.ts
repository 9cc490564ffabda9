import {
  askedQuestions,
  findAnswer,
  unansweredQuestions,
  withAnswer,
} from '../../core/model/answers.ts';
import type { Answer, Evidence } from '../../core/model/label.ts';
import { outdatedQuestions } from '../../core/model/meanings.ts';
import { hasOptions, type Question } from '../../core/model/rubric.ts';
import type { FormSession } from './form-session.ts';
import { currentQuestion, questionAfter } from './keys.ts';

/** What a rater can do to the form, whether by key or by pointer. */
export class Answering {
  private readonly session: FormSession;
  private readonly questions: Question[];

  constructor(session: FormSession, questions: Question[]) {
    this.session = session;
    this.questions = questions;
  }

  get asked(): Question[] {
    return askedQuestions(this.questions, this.state.content.answers);
  }

  get current(): Question | undefined {
    return currentQuestion(this.asked, this.state.question);
  }

  /** The step that an answer to this question is about, if it is asked of each step. */
  stepOf(question: Question): number | undefined {
    return question.scope === 'step' ? this.state.step : undefined;
  }

  /** Undefined if unanswered, and null for "cannot tell". */
  valueOf(question: Question): Answer['value'] | undefined {
    return findAnswer(this.state.content.answers, question, this.stepOf(question))?.value;
  }

  set(question: Question, value: Answer['value'] | undefined): void {
    if (!this.asked.includes(question)) return;
    const place = { question: question.id, step: this.stepOf(question) };
    const answers = withAnswer(this.state.content.answers, place, value);
    this.session.edit(
      { answers },
      { typedIn: question.type === 'text' ? `answer ${question.id}` : undefined },
    );
  }

  /** Picks a single choice and moves to the next question, or toggles a member of a set. */
  choose(question: Question, option: string): void {
    if (!this.state.editing || !this.asked.includes(question)) return;
    const before = this.valueOf(question);
    if (question.type === 'multiple') {
      const had = (id: string) => Array.isArray(before) && before.includes(id);
      const chosen = question.options
        .map(({ id }) => id)
        .filter((id) => had(id) !== (id === option));
      this.set(question, chosen.length > 0 ? chosen : undefined);
      this.goTo(question);
    } else {
      // A required answer is never cleared by pressing its key twice.
      const clears = before === option && !question.required;
      this.set(question, clears ? undefined : option);
      if (question.scope !== 'step') this.goTo(questionAfter(this.asked, question, 1) ?? question);
      else if (clears) this.goTo(question);
      else this.continueWithSteps(question);
    }
  }

  /** Goes to this step's next question, or else to the first one of the agent's next step. */
  private continueWithSteps(answered: Question): void {
    const ofSteps = this.asked.filter(({ scope }) => scope === 'step');
    const next = questionAfter(ofSteps, answered, 1);
    this.goTo(next ?? ofSteps.find(hasOptions));
    if (next) return;
    const { queueView, step } = this.state;
    const following = queueView?.item?.trajectory.steps.findIndex(
      ({ role, prefilled }, index) => index >= step && role === 'assistant' && !prefilled,
    );
    if (following !== undefined && following >= 0)
      this.session.store.setState({ step: following + 1 });
  }

  toggleUnsure(question: Question): void {
    this.set(question, this.valueOf(question) === null && !question.required ? undefined : null);
  }

  toggleNone(question: Question): void {
    if (question.type !== 'multiple') return;
    const value = this.valueOf(question);
    this.set(question, Array.isArray(value) && value.length === 0 ? undefined : []);
  }

  /** Answers a step question with the current step. False if no such question applies yet. */
  markStep(question = this.asked.find(({ type }) => type === 'step')): boolean {
    const { step } = this.state;
    if (question) this.set(question, this.valueOf(question) === step ? undefined : step);
    return question !== undefined;
  }

  /**
   * Adds the pieces that are not yet evidence. If all of them already are, removes them instead.
   */
  toggleEvidence(pieces: Evidence[]): void {
    const name = ({ step, field, start, end }: Evidence) => [step, field, start, end].join();
    const { evidence } = this.state.content;
    const kept = new Set(evidence.map(name));
    const given = new Set(pieces.map(name));
    const fresh = pieces.filter((piece) => !kept.has(name(piece)));
    const rest = evidence.filter((piece) => !given.has(name(piece)));
    if (pieces.length > 0)
      this.session.edit({ evidence: fresh.length > 0 ? [...evidence, ...fresh] : rest });
  }

  goTo(question: Question | undefined): void {
    if (question) this.session.store.setState({ question: question.id });
  }

  moveBy(step: 1 | -1): void {
    if (this.current) this.goTo(questionAfter(this.asked, this.current, step));
  }

  /** The first question that must be answered before the label can be submitted. */
  get missing(): Question | undefined {
    const { content, queueView } = this.state;
    const { answers } = content;
    if (answers.length === 0) return this.asked[0];
    const missing = [
      ...unansweredQuestions(this.questions, answers),
      ...outdatedQuestions(this.questions, answers, queueView?.item?.own.label?.answers),
    ];
    return this.questions.find((question) => missing.includes(question));
  }

  private get state() {
    return this.session.store.getState();
  }
}
