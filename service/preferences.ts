import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Preferences, preferencesSchema } from '../core/contract/app.ts';

const RECENT_STUDIES_KEPT = 12;

export class PreferenceFile {
  private readonly home: string;
  private readonly path: string;

  constructor(home: string) {
    this.home = home;
    this.path = join(home, 'preferences.json');
  }

  read(): Preferences {
    try {
      return preferencesSchema.parse(JSON.parse(readFileSync(this.path, 'utf8')));
    } catch {
      // Nothing here is worth refusing to start over: the user is asked for a name again.
      return preferencesSchema.parse({});
    }
  }

  update(changes: Partial<Preferences>): Preferences {
    const preferences = { ...this.read(), ...changes };
    const unfinished = `${this.path}.${process.pid}.tmp`;
    mkdirSync(this.home, { recursive: true });
    writeFileSync(unfinished, JSON.stringify(preferences, null, 2));
    renameSync(unfinished, this.path);
    return preferences;
  }

  remember(study: string): void {
    const others = this.read().recentStudies.filter((path) => path !== study);
    this.update({ recentStudies: [study, ...others].slice(0, RECENT_STUDIES_KEPT) });
  }
}
