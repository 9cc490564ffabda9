import type { Preferences } from '../../core/contract/app.ts';
import type { Params } from '../../core/contract/index.ts';
import type { StudySummary } from '../../core/contract/study.ts';
import { STUDY_EXTENSION } from '../../core/study.ts';
import { call } from '../client.ts';
import { host } from '../host/index.ts';
import { flushDrafts } from '../label/sessions.ts';
import { attempt, SCREENS, type Screen, showDialog, useApp } from './store.ts';

export async function launch(): Promise<void> {
  await attempt(async () => {
    const { rater, theme, resume } = await call('preferences.get', {});
    useApp.setState({ rater, theme });
    const named = await host.launchStudy();
    const path = named ?? resume?.study;
    if (path === undefined) return;
    const study = await call('study.open', { study: path });
    const left = study.path === resume?.study ? resume.screen : undefined;
    await enterStudy(study, SCREENS.find(({ id }) => id === left)?.id);
  });
  useApp.setState({ ready: true });
}

async function rememberPlace(): Promise<void> {
  const { study, screen } = useApp.getState();
  await call('preferences.set', { resume: study && { study: study.path, screen } });
}

/** Replaces the open study, or with null goes back to Start. An unsaved draft prevents it. */
export async function enterStudy(study: StudySummary | null, screen: Screen = 'library') {
  const left = useApp.getState().study;
  await flushDrafts();
  useApp.setState({ study, screen, notice: null });
  if (left && left.path !== study?.path) await call('study.close', { study: left.path });
  await rememberPlace();
}

export async function openStudy(path: string): Promise<void> {
  await enterStudy(await call('study.open', { study: path }));
}

export async function chooseStudy(): Promise<void> {
  const path = await host.chooseStudy();
  if (path !== null) await openStudy(path);
}

export async function openExample(): Promise<void> {
  await enterStudy(await call('study.openExample', {}), 'label');
}

export function showScreen(screen: Screen): void {
  useApp.setState({ screen });
  void attempt(() => Promise.all([reloadStudy(), rememberPlace()]));
}

export async function reloadStudy(): Promise<void> {
  const path = useApp.getState().study?.path;
  if (path === undefined) return;
  const study = await call('study.get', { study: path });
  if (useApp.getState().study?.path === path) useApp.setState({ study });
}

export async function updateStudy(changes: Params<'study.update'>): Promise<void> {
  await flushDrafts();
  useApp.setState({ study: await call('study.update', changes) });
}

export async function switchRater(name: string): Promise<void> {
  await flushDrafts();
  const { rater } = await call('preferences.set', { rater: name });
  useApp.setState({ rater, dialog: null });
}

export async function setTheme(theme: Preferences['theme']): Promise<void> {
  useApp.setState({ theme });
  await call('preferences.set', { theme });
}

/** Takes whatever was chosen or dropped: a study is opened, and anything else imported. */
export async function receiveFiles(paths: string[]): Promise<void> {
  const [first] = paths;
  if (first === undefined) return;
  if (paths.length === 1 && first.toLowerCase().endsWith(STUDY_EXTENSION)) await openStudy(first);
  else showDialog({ name: 'import', paths });
}

export async function chooseLogs(what: 'files' | 'folder'): Promise<void> {
  await receiveFiles(await host.chooseLogs(what));
}
