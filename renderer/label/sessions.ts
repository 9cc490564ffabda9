import { call } from '../client.ts';
import { LabelSession } from './session.ts';

/** Kept outside React, so that an answer which could not be saved outlasts its screen. */
let open: { name: string; session: LabelSession } | undefined;

export function sessionOf(study: string, rater: string): LabelSession {
  const name = `${study}\n${rater}`;
  if (open?.name !== name) open = { name, session: new LabelSession(call, { study, rater }) };
  return open.session;
}

/** Call before the study, rater or mode changes. It rejects while an answer is unsaved. */
export async function flushDrafts(): Promise<void> {
  await open?.session.flush();
}

window.addEventListener('pagehide', () => open?.session.flushNow());
