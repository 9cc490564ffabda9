import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { type Preferences, preferencesSchema } from '../../core/contract/app.ts';
import { STUDY_EXTENSION } from '../../core/model/study.ts';
import { HomeFile } from '../runtime/home-file.ts';

const RECENT_STUDIES_KEPT = 12;

/** What a restore adds to the name of the file that it sets aside. */
const SET_ASIDE = / \(before restore( \d+)?\)$/;

export class PreferenceFile extends HomeFile<Preferences> {
  constructor(home: string) {
    super(home, 'preferences.json', preferencesSchema);
  }

  /** Puts a study at the top of the recent ones. With no name, it goes by its file's. */
  remember(study: string, name?: string): void {
    const { recentStudies: before, studyNames } = this.read();
    const others = before.filter((path) => path !== study);
    const recentStudies = [study, ...others].slice(0, RECENT_STUDIES_KEPT);
    const named = recentStudies.flatMap((path) => {
      const own = path === study ? name : studyNames[path];
      return own === undefined ? [] : [[path, own]];
    });
    this.update({ recentStudies, studyNames: Object.fromEntries(named) });
  }

  /** Lists the file that a restore set aside, just below the study that took its place. */
  rememberSetAside(study: string, keptAs: string): void {
    const name = this.read().studyNames[study];
    this.remember(keptAs, name);
    this.remember(study, name);
  }

  listRecent(): { path: string; name: string }[] {
    const { recentStudies, studyNames } = this.read();
    return recentStudies
      .filter((path) => existsSync(path))
      .map((path) => {
        const [file, name] = [basename(path, STUDY_EXTENSION), studyNames[path]];
        return { path, name: name === undefined ? file : name + (SET_ASIDE.exec(file)?.[0] ?? '') };
      });
  }
}
