import type { Exposure, Role } from '../../core/model/label.ts';
import { blindAnswersIfChanged, contentOf } from '../../core/model/label-state.ts';
import type { Mode } from '../../core/model/study.ts';
import { ConcordError } from '../../core/util/errors.ts';
import { listJudges, readVerdicts } from '../../db/judges/verdicts.ts';
import { recordExposure } from '../../db/labels/exposures.ts';
import { recordImpliedExposure } from '../../db/labels/implied-exposures.ts';
import { listLabelKeys, readLabelState, type StoredLabelState } from '../../db/labels/labels.ts';
import type { Connection } from '../../db/sqlite/connection.ts';
import { readSettings } from '../../db/study/settings.ts';

/**
 * One rater's view of a study. Whatever could sway them leaves the service only where `allows`
 * or `requireReveal` lets it, and is then recorded as seen. Use it inside a write, or in a read
 * whose exposures are collected: see `record-exposures.ts`.
 */
export class Viewer {
  readonly db: Connection;
  readonly rater: string;
  readonly reveal: boolean;
  private readonly mode: Mode;

  constructor(db: Connection, rater: string, reveal = false) {
    this.db = db;
    this.rater = rater;
    this.mode = readSettings(db).mode;
    this.reveal = reveal;
    if (reveal) this.requireReveal();
  }

  /** For whatever sorts, filters or counts by things that are withheld from the rater. */
  requireReveal(): void {
    if (this.mode === 'blind') {
      throw new ConcordError(
        'withheld',
        'This study is blind, so labels and verdicts on single trajectories stay hidden. Its mode can be changed under Study.',
      );
    }
    if (!this.reveal) {
      throw new ConcordError(
        'withheld',
        'That depends on labels, verdicts or revealing fields. Choose “Show labels and verdicts” first.',
      );
    }
  }

  allows(what: Exposure, own: StoredLabelState): boolean {
    const earned = this.reveal || (own.state === 'labelled' && own.askAgain.length === 0);
    const upFront = this.mode === 'side-by-side' && what === 'verdicts';
    return this.mode !== 'blind' && (earned || upFront);
  }

  /** Records that the rater can now infer these things of these items. */
  recordInferable(items: { key: number }[], reveals: Exposure[]): void {
    const keys = items.map(({ key }) => key);
    recordImpliedExposure(this.db, this.rater, keys, reveals);
  }

  labelState(item: number, role: Role = 'rating'): StoredLabelState {
    return readLabelState(this.db, { item, rater: this.rater, role });
  }

  /** `pieces` if the mode allows, and otherwise null. Being shown nothing is no exposure. */
  show<Piece>(
    what: Exposure,
    item: number,
    own: StoredLabelState,
    pieces: () => Piece[],
  ): Piece[] | null {
    if (!this.allows(what, own)) return null;
    const shown = pieces();
    if (shown.length > 0) recordExposure(this.db, item, this.rater, what);
    return shown;
  }

  verdicts(item: number, own: StoredLabelState) {
    return this.show('verdicts', item, own, () => namedVerdicts(this.db, item));
  }

  othersLabels(item: number, own: StoredLabelState) {
    return this.show('labels', item, own, () =>
      listLabelKeys(this.db, item)
        .filter(({ rater, role }) => rater !== this.rater || role !== 'rating')
        .flatMap((labelKey) => {
          const labelState = readLabelState(this.db, labelKey);
          const { state, current, isWithdrawn } = labelState;
          const blindAnswers = isWithdrawn ? null : blindAnswersIfChanged(labelState);
          const { rater, role } = labelKey;
          return state === 'open'
            ? []
            : [{ rater, role, state, blindAnswers, ...contentOf(current) }];
        }),
    );
  }
}

/** An item's verdicts from judges that are not archived, under the names that reports give them. */
export function namedVerdicts(db: Connection, item: number) {
  const judges = listJudges(db);
  return readVerdicts(db, item).flatMap((verdict) => {
    const own = judges.find((j) => j.judge === verdict.judge && j.version === verdict.version);
    return own ? { ...verdict, judge: own.name } : [];
  });
}
