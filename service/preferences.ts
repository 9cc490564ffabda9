import { type Preferences, preferencesSchema } from '../core/contract/app.ts';
import { HomeFile } from './home-file.ts';

const RECENT_STUDIES_KEPT = 12;

export class PreferenceFile extends HomeFile<Preferences> {
  constructor(home: string) {
    super(home, 'preferences.json', preferencesSchema);
  }

  remember(study: string): void {
    const others = this.read().recentStudies.filter((path) => path !== study);
    this.update({ recentStudies: [study, ...others].slice(0, RECENT_STUDIES_KEPT) });
  }
}
