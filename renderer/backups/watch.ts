import { useApp } from '../app/store.ts';
import { call, type Failure, onFailure } from '../client.ts';
import { damageTo, dismissTrouble, raiseTrouble, type Trouble } from './trouble.ts';

/** A call that arrives while `work` is under way is dropped. */
function oneAtATime<Args extends unknown[]>(work: (...args: Args) => Promise<void>) {
  let isBusy = false;
  return async (...args: Args) => {
    if (isBusy) return;
    isBusy = true;
    // This runs in the background. The user has already been shown the failure that began it.
    await work(...args).catch(() => {});
    isBusy = false;
  };
}

/** The call may have met damage in some other file, such as one being merged. */
const confirmDamage = oneAtATime(async (study: string) => {
  const { checks } = await call('backups.check', { study });
  if (checks[0]?.state === 'failed') raiseTrouble(damageTo(study));
});

/** A study that has lost its header, or its file, can be recognised only by its backups. */
const offerIfBackedUp = oneAtATime(async (trouble: Trouble) => {
  if ((await call('backups.list', { study: trouble.study })).backups.length > 0)
    raiseTrouble(trouble);
});

function diagnose({ method, study, problem }: Failure): void {
  if (study === undefined) return;
  if (problem.code === 'displaced') raiseTrouble({ study, problem });
  else if (method !== 'study.open') {
    if (problem.code === 'damaged') void confirmDamage(study);
  } else if (problem.code === 'damaged') raiseTrouble(damageTo(study));
  else if (problem.code === 'not-a-study') void offerIfBackedUp(damageTo(study));
  else if (problem.code === 'not-found') void offerIfBackedUp({ study, problem });
}

/** Offers recovery whenever a failed call shows that a study is damaged, moved or gone. */
export function watchForTrouble(): void {
  onFailure(diagnose);
  useApp.subscribe((now, before) => {
    if (now.study?.path !== before.study?.path) dismissTrouble();
  });
}
