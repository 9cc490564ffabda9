import { join } from 'node:path';
import type { Dispatch } from '../core/contract/index.ts';
import { PacketGuard } from './access/packet-guard.ts';
import { backupHandlers } from './backups/handlers.ts';
import { namingDamage } from './backups/name-damage.ts';
import { exchangeHandlers } from './exchange/handlers.ts';
import { Hosts, type Vault } from './judges/hosts.ts';
import type { Fetch } from './judges/post.ts';
import { labelingHandlers } from './labels/handlers.ts';
import { attemptHandlers } from './library/attempts.ts';
import { libraryHandlers } from './library/handlers.ts';
import { packetHandlers } from './packets/handlers.ts';
import { PreferenceFile } from './preferences/preferences.ts';
import { reportHandlers } from './reports/handlers.ts';
import { createDispatcher, onFirstCall } from './runtime/dispatcher.ts';
import { defaultHome } from './runtime/home.ts';
import { OpenStudies } from './runtime/open-studies.ts';
import { planHandlers } from './sampling/handlers.ts';
import { studyHandlers } from './study/handlers.ts';

export interface Service {
  dispatch: Dispatch;
  /** Stops its jobs and closes its studies, which leaves each as a single file. */
  close(): Promise<void>;
}

interface ServiceOptions {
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
}: ServiceOptions = {}): Service {
  const preferences = new PreferenceFile(home);
  const studies = new OpenStudies();
  const guard = new PacketGuard(studies, home);
  return {
    dispatch: createDispatcher(
      namingDamage(
        guard.around({
          'preferences.get': () => preferences.read(),
          'preferences.set': (changes) => preferences.update(changes),
          ...studyHandlers(studies, preferences, join(home, 'studies')),
          ...onFirstCall('import', async () =>
            (await import('./import/handlers.ts')).importHandlers(studies),
          ),
          ...onFirstCall('export', async () =>
            (await import('./export/handlers.ts')).exportHandlers(studies),
          ),
          ...libraryHandlers(studies),
          ...attemptHandlers(studies),
          ...labelingHandlers(studies),
          ...onFirstCall('judge', async () =>
            (await import('./judges/handlers.ts')).judgeHandlers(
              studies,
              new Hosts(home, vault),
              fetch,
            ),
          ),
          ...onFirstCall('rules', async () =>
            (await import('./judges/rule-handlers.ts')).ruleHandlers(studies),
          ),
          ...reportHandlers(studies),
          ...onFirstCall('rubric', async () =>
            (await import('./rubrics/handlers.ts')).rubricHandlers(studies),
          ),
          ...planHandlers(studies),
          ...packetHandlers(studies, guard, home),
          ...exchangeHandlers(studies, home),
          ...onFirstCall('publish', async () =>
            (await import('./publish/handlers.ts')).publishHandlers(studies),
          ),
          ...onFirstCall('review', async () =>
            (await import('./review/handlers.ts')).reviewHandlers(studies),
          ),
          ...backupHandlers(studies, home),
        }),
      ),
    ),
    close: () => studies.closeAll(),
  };
}
