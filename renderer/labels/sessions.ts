import type { Client } from '../../core/contract/index.ts';
import { call } from '../client.ts';
import type { FormSession } from './form-session.ts';
import { LabelSession } from './session.ts';

type Kind<Session> = new (call: Client, who: { study: string; rater: string }) => Session;

/** Kept outside React, so that an answer which could not be saved survives a change of screen. */
let open: { name: string; sessions: FormSession[] } | undefined;

export function sessionOf<Session extends FormSession>(
  Kind: Kind<Session>,
  study: string,
  rater: string,
): Session {
  const name = `${study}\n${rater}`;
  if (open?.name !== name) open = { name, sessions: [] };
  const known = open.sessions.find((session): session is Session => session instanceof Kind);
  const session = known ?? new Kind(call, { study, rater });
  if (!known) open.sessions.push(session);
  return session;
}

/** Call this before the study, rater or mode changes. It rejects while an answer is unsaved. */
export async function flushDrafts(): Promise<void> {
  for (const session of open?.sessions ?? []) await session.flush();
}

/** Ends the sessions of a study whose file is gone, and returns any label that was not saved. */
export function abandonSession() {
  const unsaved = open?.sessions.find((session) => session instanceof LabelSession)?.unsaved();
  open = undefined;
  return unsaved ?? null;
}

window.addEventListener('pagehide', () => {
  for (const session of open?.sessions ?? []) session.flushNow();
});
