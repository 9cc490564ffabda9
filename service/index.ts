import type { Dispatch } from '../core/contract/index.ts';
import { createDispatcher } from './dispatcher.ts';
import { defaultHome } from './home.ts';
import { PreferenceFile } from './preferences.ts';

export interface Service {
  dispatch: Dispatch;
  /** Stops its jobs and closes its studies, which leaves each as a single file. */
  close(): Promise<void>;
}

export function createService({ home = defaultHome() }: { home?: string } = {}): Service {
  const preferences = new PreferenceFile(home);
  return {
    dispatch: createDispatcher({
      'preferences.get': () => preferences.read(),
      'preferences.set': (changes) => preferences.update(changes),
    }),
    close: async () => {},
  };
}
