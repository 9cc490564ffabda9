import { join } from 'node:path';
import type { Dispatch } from '../core/contract/index.ts';
import { backupHandlers } from './backups/handlers.ts';
import { createDispatcher } from './dispatcher.ts';
import { exchangeHandlers } from './exchange/handlers.ts';
import { exportHandlers } from './export/handlers.ts';
import { defaultHome } from './home.ts';
import { importHandlers } from './import/handlers.ts';
import { judgeHandlers } from './judges/handlers.ts';
import { Hosts, type Vault } from './judges/hosts.ts';
import type { Fetch } from './judges/post.ts';
import { ruleHandlers } from './judges/rule-handlers.ts';
import { labelingHandlers } from './labeling/handlers.ts';
import { attemptHandlers } from './library/attempts.ts';
import { libraryHandlers } from './library/handlers.ts';
import { PacketGuard } from './packets/guard.ts';
import { packetHandlers } from './packets/handlers.ts';
import { planHandlers } from './plans/handlers.ts';
import { PreferenceFile } from './preferences.ts';
import { publishHandlers } from './publish/handlers.ts';
import { reportHandlers } from './reports/handlers.ts';
import { reviewHandlers } from './review/handlers.ts';
import { rubricHandlers } from './rubrics/handlers.ts';
import { studyHandlers } from './study/handlers.ts';
import { OpenStudies } from './study/open-studies.ts';

export interface Service {
  dispatch: Dispatch;
  /** Stops its jobs and closes its studies, which leaves each as a single file. */
  close(): Promise<void>;
}

interface Surroundings {
  home?: string;
  /** How judges reach their endpoints. */
  fetch?: Fetch;
  /** Without one, a key that is typed in lasts until the service closes. */
  vault?: Vault;
}

export function createService({
  home = defaultHome(),
  fetch = globalThis.fetch,
  vault,
}: Surroundings = {}): Service {
  const preferences = new PreferenceFile(home);
  const studies = new OpenStudies();
  const guard = new PacketGuard(studies, home);
  return {
    dispatch: createDispatcher(
      guard.around({
        'preferences.get': () => preferences.read(),
        'preferences.set': (changes) => preferences.update(changes),
        ...studyHandlers(studies, preferences, join(home, 'studies')),
        ...importHandlers(studies),
        ...exportHandlers(studies),
        ...libraryHandlers(studies),
        ...attemptHandlers(studies),
        ...labelingHandlers(studies),
        ...judgeHandlers(studies, new Hosts(home, vault), fetch),
        ...ruleHandlers(studies),
        ...reportHandlers(studies),
        ...rubricHandlers(studies),
        ...planHandlers(studies),
        ...packetHandlers(studies, guard, home),
        ...exchangeHandlers(studies, home),
        ...publishHandlers(studies),
        ...reviewHandlers(studies),
        ...backupHandlers(studies, home),
      }),
    ),
    close: () => studies.closeAll(),
  };
}
