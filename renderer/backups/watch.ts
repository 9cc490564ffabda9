import { ConcordError, type Problem } from '../../core/util/errors.ts';
import { notify, useApp } from '../app/store.ts';
import { call, type Failure, onFailure, refresh } from '../client.ts';
import { flushDrafts } from '../labels/sessions.ts';
import { damageTo, type Trouble, useTrouble } from './trouble.ts';

const POLL_MS = 2000;

let service: string | undefined;
/** What the poll last found wrong, so that it says each thing once. */
let lastFound: string | undefined;

function raise(trouble: Trouble): void {
  useTrouble.setState({ trouble });
}

/** A call that arrives while `work` is under way is dropped. */
function oneAtATime<Args extends unknown[]>(work: (...args: Args) => Promise<void>) {
  let isBusy = false;
  return async (...args: Args) => {
    if (isBusy) return;
    isBusy = true;
    // Nobody asked for this work, and whatever stops it will stop the user's next call too.
    await work(...args).catch(() => {});
    isBusy = false;
  };
}

async function carryOnAfterRestart(): Promise<void> {
  await flushDrafts();
  notify('Concord’s service stopped and has been restarted. Your labels and draft are kept.');
  await refresh();
}

function report(study: string, problem: Problem | null): void {
  if (problem?.message === lastFound) return;
  lastFound = problem?.message;
  if (problem?.code === 'displaced' || problem?.code === 'damaged') raise({ study, problem });
  else if (problem) useApp.setState({ notice: { text: problem.message, isError: true } });
}

/** Any call starts a new service if the last has died, so this also restarts it. */
const poll = oneAtATime(async () => {
  const study = useApp.getState().study?.path;
  const tell = (problem: Problem | null) => {
    if (study && study === useApp.getState().study?.path) report(study, problem);
  };
  try {
    const health = await call('backups.health', { study });
    const hasRestarted = service !== undefined && service !== health.service;
    service = health.service;
    useTrouble.setState({ backupProblem: health.backupProblem });
    tell(health.backupProblem);
    if (hasRestarted) await carryOnAfterRestart();
  } catch (error) {
    if (error instanceof ConcordError && error.code !== 'unavailable') tell(error);
  }
});

/** The call may have met damage in some other file, such as one being merged. */
const confirmDamage = oneAtATime(async (study: string) => {
  const { checks } = await call('backups.check', { study });
  if (checks[0]?.state === 'failed') raise(damageTo(study));
});

/** A study that has lost its header, or its file, is known for one only by its backups. */
const offerIfBackedUp = oneAtATime(async (trouble: Trouble) => {
  if ((await call('backups.list', { study: trouble.study })).backups.length > 0) raise(trouble);
});

function heed({ method, study, problem }: Failure): void {
  if (method === 'backups.health') return;
  if (problem.code === 'unavailable') void poll();
  if (study === undefined) return;
  if (problem.code === 'displaced') raise({ study, problem });
  else if (method !== 'study.open') {
    if (problem.code === 'damaged') void confirmDamage(study);
  } else if (problem.code === 'damaged') raise(damageTo(study));
  else if (problem.code === 'not-a-study') void offerIfBackedUp(damageTo(study));
  else if (problem.code === 'not-found') void offerIfBackedUp({ study, problem });
}

/** Looks out, for as long as the page lasts, for a service that died or a study in trouble. */
export function watchForTrouble(): void {
  onFailure(heed);
  useApp.subscribe((now, before) => {
    if (now.study?.path === before.study?.path) return;
    lastFound = undefined;
    useTrouble.setState({ trouble: null, backupProblem: null });
  });
  void poll();
  setInterval(poll, POLL_MS);
}
