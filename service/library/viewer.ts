import { ConcordError } from '../../core/errors.ts';
import type { Exposure } from '../../core/label.ts';
import { contentOf, type Standing } from '../../core/standing.ts';
import type { Mode } from '../../core/study.ts';
import type { Connection } from '../../db/connection.ts';
import { recordExposure } from '../../db/exposures.ts';
import { listHolders, readStanding } from '../../db/labels.ts';
import { readSettings } from '../../db/settings.ts';
import { listJudges, readVerdicts } from '../../db/verdicts.ts';

/**
 * One rater's view of a study. Whatever could sway them leaves the service only through `show`,
 * which withholds it or records that it was seen. Use it inside a write.
 */
export class Viewer {
  readonly db: Connection;
  readonly rater: string;
  private readonly mode: Mode;
  private readonly reveal: boolean;

  constructor(db: Connection, rater: string, reveal = false) {
    this.db = db;
    this.rater = rater;
    this.mode = readSettings(db).mode;
    this.reveal = reveal;
    if (reveal && this.mode === 'blind') {
      throw new ConcordError(
        'withheld',
        'This study is blind, so labels and verdicts on single trajectories stay hidden. Its mode can be changed under Study.',
      );
    }
  }

  standing(item: number): Standing {
    return readStanding(this.db, { item, rater: this.rater, role: 'rating' });
  }

  /** `pieces` if the mode allows, and otherwise null. Being shown nothing is no exposure. */
  show<Piece>(what: Exposure, item: number, own: Standing, pieces: () => Piece[]): Piece[] | null {
    const earned = this.reveal || own.state === 'labelled';
    const upFront = this.mode === 'side-by-side' && what === 'verdicts';
    if (this.mode === 'blind' || !(earned || upFront)) return null;
    const shown = pieces();
    if (shown.length > 0) recordExposure(this.db, item, this.rater, what);
    return shown;
  }

  verdicts(item: number, own: Standing) {
    return this.show('verdicts', item, own, () => namedVerdicts(this.db, item));
  }

  othersLabels(item: number, own: Standing) {
    return this.show('labels', item, own, () =>
      listHolders(this.db, item)
        .filter(({ rater, role }) => rater !== this.rater || role !== 'rating')
        .flatMap((holder) => {
          const { state, current } = readStanding(this.db, holder);
          const { rater, role } = holder;
          return state === 'open' ? [] : [{ rater, role, state, ...contentOf(current) }];
        }),
    );
  }
}

/** An item's verdicts, under the names that reports give their judges. */
export function namedVerdicts(db: Connection, item: number) {
  const verdicts = readVerdicts(db, item);
  const judges = verdicts.some(({ version }) => version !== '') ? listJudges(db) : [];
  return verdicts.map((verdict) => {
    const own = judges.find((j) => j.judge === verdict.judge && j.version === verdict.version);
    return { ...verdict, judge: own?.name ?? verdict.judge };
  });
}
