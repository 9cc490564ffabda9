import type { z } from 'zod';
import { create } from 'zustand';
import type { Result } from '../../core/contract/index.ts';
import type { StudySummary } from '../../core/contract/study.ts';
import { call } from '../client.ts';
import { saveField, saveFields } from './draft-writer.ts';

type StudyDrafts = Result<'drafts.read'> | null;

/** The open study's, as they were when it was opened. */
let current: StudyDrafts = null;
let isRestoring = false;
const restorers: (() => void)[] = [];

/**
 * A zustand store about the open study that outlasts a reload or a restart. `schema` gives each
 * field its default. Fields are saved and checked one by one, so that two tabs which change
 * different ones lose nothing, and one that no longer fits does not take the rest with it.
 */
export function createDraftStore<State extends object>(
  name: string,
  schema: z.ZodType<State>,
  { delayMs = 0 } = {},
) {
  const prefix = `${name}.`;

  function savedState(): State {
    const fields = Object.entries(current?.drafts ?? {})
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, value]) => [key.slice(prefix.length), value] as const)
      .filter(([field, value]) => schema.safeParse({ [field]: value }).success);
    return schema.parse(Object.fromEntries(fields));
  }

  const store = create(savedState);
  restorers.push(() => store.setState(savedState(), true));
  store.subscribe((now, before) => {
    if (isRestoring || !current) return;
    for (const field of Object.keys(now) as (keyof State & string)[]) {
      if (now[field] !== before[field])
        saveField(current.file, prefix + field, now[field], delayMs);
    }
  });
  return store;
}

/** A packet has no screen with such drafts. */
export async function loadDrafts(study: StudySummary | null): Promise<StudyDrafts> {
  await saveFields();
  return study?.packetFor === null ? call('drafts.read', { study: study.path }) : null;
}

/** Puts every store in the state that it had in the study which is about to be shown. */
export function restoreDrafts(drafts: StudyDrafts): void {
  current = drafts;
  isRestoring = true;
  for (const restore of restorers) restore();
  isRestoring = false;
}
